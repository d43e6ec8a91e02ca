"""Thin operators: they read properties, call the add-on and report."""
