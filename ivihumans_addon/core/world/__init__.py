"""What there is: the scenario, its scenery, the agents' bodies and events."""
