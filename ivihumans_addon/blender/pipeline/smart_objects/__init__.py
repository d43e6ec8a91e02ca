"""Smart objects in a scene: the actions that they offer, and their seats."""
