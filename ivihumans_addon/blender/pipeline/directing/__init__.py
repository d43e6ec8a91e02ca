"""Directing: choosing among takes, locking, editing paths, guiding agents, and colliders."""
