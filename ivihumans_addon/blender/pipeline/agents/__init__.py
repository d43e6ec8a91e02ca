"""Agents and crowds in a scene: adding, finding and reading them."""
