"""The command `packs`."""
