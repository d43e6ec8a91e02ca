"""Posed people for still pictures: their poses, and where they are put."""
