"""Live performers."""
