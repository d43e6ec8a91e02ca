"""A tennis match in Blender: its court, its settings, and its part in runs and bakes."""
