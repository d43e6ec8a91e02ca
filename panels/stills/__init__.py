"""The panels of posed people."""
