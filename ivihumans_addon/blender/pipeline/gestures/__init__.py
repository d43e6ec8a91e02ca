"""The Gestures and Speech lists: their rows, and reading them for a run or a bake."""
