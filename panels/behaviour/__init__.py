"""Smart objects and behaviour."""
