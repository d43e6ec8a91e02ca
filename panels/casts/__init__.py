"""The panels of casts."""
