"""The operators of tennis."""
