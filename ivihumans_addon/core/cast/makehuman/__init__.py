"""Realistic people, built from MakeHuman's data."""
