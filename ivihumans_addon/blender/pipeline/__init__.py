"""From a scene to a movie: read, run, viewport, bake, instances, render, check."""
