"""The bake: a take as ordinary keyframes, on built-in humans or on the author's characters."""
