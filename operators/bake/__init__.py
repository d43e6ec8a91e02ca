"""Operators for baking, and for an agent's character, clips and gestures."""
