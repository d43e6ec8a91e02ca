"""Levels from drawings."""
