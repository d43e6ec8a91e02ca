"""Operators for smart objects, senses and the mind view."""
