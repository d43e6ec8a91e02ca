"""Kneeling, sitting on the ground or on steps, and lying: the ways down, and up again."""
