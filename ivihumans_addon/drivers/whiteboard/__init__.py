"""The driver that reads a camera over a whiteboard."""
