"""Levels from drawings: built from a picture, and redrawn while agents live in them."""

NEEDS = ("crowds",)
