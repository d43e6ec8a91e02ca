"""Directing takes: repeating, splicing and editing them, and guiding agents during a run."""
