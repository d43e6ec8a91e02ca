"""A bake's sound: lines, murmur and applause as strips, heard from the camera."""
