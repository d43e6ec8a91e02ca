"""The operators of performers."""
