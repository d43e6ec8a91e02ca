"""Crowds: populating areas, entrances and exits, densities and trajectories."""
