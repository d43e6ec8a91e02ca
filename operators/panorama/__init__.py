"""Operators for panoramas."""
