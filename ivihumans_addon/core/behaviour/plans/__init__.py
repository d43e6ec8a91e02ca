"""Agents that decide: what they know, plan, are scripted to do, and react to."""
