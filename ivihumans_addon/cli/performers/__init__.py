"""The commands of performers."""
