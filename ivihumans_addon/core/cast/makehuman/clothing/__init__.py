"""Dress a realistic person: `outfit.dress`."""
