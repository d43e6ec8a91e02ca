"""The crowd bake."""
