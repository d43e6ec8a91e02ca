"""Populating, painting crowds, and exporting trajectories."""
