"""The world as data: the scenario, its scenery, the agents' bodies and events."""
