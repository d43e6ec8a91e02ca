"""Crowds: laying them out, what they do with no script, and measuring them."""
