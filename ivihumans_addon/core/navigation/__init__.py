"""Walkable ground, routes, the locomotion network and avoidance."""
