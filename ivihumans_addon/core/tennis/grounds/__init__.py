"""The court and its plants, grown from an L-system."""
