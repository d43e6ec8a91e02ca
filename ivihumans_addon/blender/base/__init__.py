"""Blender's own data, for every other layer: units, versions, properties, keyframes, overlays."""
