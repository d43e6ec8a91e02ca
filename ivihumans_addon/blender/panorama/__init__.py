"""Panoramas."""
