"""Performers in Blender: BVH streams, bodies and faces in the viewport, and their video's bake."""

NEEDS = ("net",)
