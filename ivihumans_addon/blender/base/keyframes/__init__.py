"""Actions and their curves, on every version of Blender, beside the author's own animation."""
