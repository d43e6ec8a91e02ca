"""Journeys: where each agent is bound, and what it knows of the way."""
