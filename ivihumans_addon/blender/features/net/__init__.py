"""Shared worlds: hosting a run for clients, and joining another Blender's."""
