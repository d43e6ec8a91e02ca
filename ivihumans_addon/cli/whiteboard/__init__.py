"""The commands of the whiteboard."""
