"""Drawing in the viewport, and the overlays of the ground, the places and the agents."""
