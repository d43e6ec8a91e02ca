"""The sound of a take: what a crowd sounds like, and how the camera hears each sound."""
