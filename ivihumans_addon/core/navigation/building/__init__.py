"""From triangles and paint to the walkable surface.

A tile goes through `fragments`, `floors`, `paint`, `walls` and `regions`, in that order. `assembly`
joins the tiles, `parts` drops stray islands, and `ground` rebuilds only the tiles that changed.
"""
