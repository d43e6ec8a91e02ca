"""Armatures: an agent's stored rig and clips, bone maps, and poses as curves."""
