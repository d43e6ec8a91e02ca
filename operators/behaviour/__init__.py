"""Operators for smart objects' actions, profiles' conduct and agents' scripts."""
