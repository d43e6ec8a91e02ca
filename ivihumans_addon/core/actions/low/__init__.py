"""Low postures in a run: finding room for one, getting down, and what others sense of it."""
