"""The Ground > Whiteboard panels."""
