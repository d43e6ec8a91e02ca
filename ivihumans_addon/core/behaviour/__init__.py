"""Deciders: scripts, needs, reactions, orders and crowds, which choose actions."""
