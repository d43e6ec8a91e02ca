"""`Cloth`: find places on a skinned surface by casting rays at it."""

import numpy as np

from ...arrays import Array
from ...geometry import unit


class Cloth:
    def __init__(self, points: Array, triangles: Array, weights: Array) -> None:
        self._points, self._triangles, self._weights = points, triangles, weights
        corners = points.T[:, triangles.T]
        self._boxes = corners.min(1) - 1e-4, corners.max(1) + 1e-4

    def cast(self, origins: Array, directions: Array, lift: float | Array) -> tuple[Array, Array]:
        """Points `lift` beyond where rays from inside first leave the cloth, and their weights."""
        origins, directions = np.broadcast_arrays(origins, unit(directions))
        shape = origins.shape[:-1]
        origins, directions = origins.reshape(-1, 3), directions.reshape(-1, 3)
        triangles, (low, high) = self._triangles, self._boxes
        span = np.concatenate([origins - 0.03, origins + 0.03, origins + 0.45 * directions])[
            ..., None
        ]
        triangles = triangles[np.all((low < span.max(0)) & (high > span.min(0)), 0)]
        # In Plücker coordinates, a ray's product with an edge is the share of the far corner.
        starts, ends = (self._points[triangles.T[k]] for k in ([1, 2, 0], [2, 0, 1]))
        edges = np.concatenate([np.cross(starts, ends), ends - starts], -1).astype(np.float32)
        rays = np.concatenate([directions, np.cross(origins, directions)], 1).astype(np.float32)
        sides = rays @ edges.transpose(0, 2, 1)
        inside = sides.min(0)
        # A ray that passes beside a very narrow body takes the triangle that it comes nearest.
        ray, triangle = np.nonzero(inside >= np.minimum(inside.max(1, keepdims=True), -1e-7))
        shares = np.maximum(sides[:, ray, triangle].T.astype(float), 1e-12)
        shares /= shares.sum(1, keepdims=True)
        corners = triangles[triangle]
        hits = np.einsum("hc,hck->hk", shares, self._points[corners])
        reach = np.sum((hits - origins[ray]) * directions[ray], 1)
        order = np.lexsort((np.where(reach > 0, reach, np.inf), ray))
        first = order[np.unique(ray[order], return_index=True)[1]]
        weights = np.einsum("hc,hck->hk", shares[first], self._weights[corners[first]])
        points = hits[first].reshape(*shape, 3)
        points += directions.reshape(*shape, 3) * np.asarray(lift)[..., None]
        return points, weights.reshape(*shape, -1)
