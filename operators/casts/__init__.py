"""The buttons of casts."""
