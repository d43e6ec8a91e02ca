"""From a scene to an MP4."""
