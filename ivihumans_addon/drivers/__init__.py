"""Programs that run outside Blender, and feed it."""
