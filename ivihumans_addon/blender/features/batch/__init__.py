"""Batches in Blender: their settings, what they vary, and loading a take from one."""
