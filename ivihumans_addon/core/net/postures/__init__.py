"""Posture messages: their four kinds, dead reckoning, and their part in a run."""
