"""Render a scene to an MP4."""
