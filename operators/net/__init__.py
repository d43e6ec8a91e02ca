"""Shared worlds."""
