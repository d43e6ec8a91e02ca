"""A panoramic photograph as a set: its floor, its dome and its light."""
