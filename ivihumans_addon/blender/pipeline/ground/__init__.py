"""Walkable ground in the scene: footings, paint, places, and building from them."""
