"""The commands of the shared world."""
