"""Record, compare and merge Blender datablocks, so that a bake keeps the artist's edits."""
