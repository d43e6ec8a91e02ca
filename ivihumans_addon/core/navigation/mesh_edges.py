"""Test whether a shape is a closed solid or has open edges. Normals play no part."""

from weakref import WeakKeyDictionary

import numpy as np

from ..world.scenery import Shape

_rims: WeakKeyDictionary[Shape, float] = WeakKeyDictionary()


def rim_length(shape: Shape) -> float:
    """The length of the edges that only one triangle uses; 0 for a solid."""
    if shape not in _rims:
        # Importers split vertices along sharp edges, which would make every solid look open.
        vertices, welded = np.unique(shape.vertices + 0.0, axis=0, return_inverse=True)
        triangles = welded.ravel()[shape.triangles].astype(np.int64)
        ends = np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=-1).reshape(-1, 2)
        keys = ends.min(axis=1) * len(vertices) + ends.max(axis=1)
        edges, uses = np.unique(keys, return_counts=True)
        first, second = np.divmod(edges[uses == 1], len(vertices))
        _rims[shape] = float(np.linalg.norm(vertices[first] - vertices[second], axis=1).sum())
    return _rims[shape]
