"""Posture messages: their four kinds, and dead reckoning."""
