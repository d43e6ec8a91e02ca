"""Directing takes."""
