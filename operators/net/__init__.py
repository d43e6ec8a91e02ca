"""Hosting a shared world, and joining one."""
