"""The panels of crowds."""
