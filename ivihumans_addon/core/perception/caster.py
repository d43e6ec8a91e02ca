"""The ray caster's interface. Casters know the scenery; agents are added as capsules afterwards."""

from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Array

MOST_PANES = 12  # see-through surfaces reported along one ray
PAST_SURFACE = 1e-4  # metres by which a ray goes on before it can hit again


class Panes(NamedTuple):
    """The see-through surfaces that rays crossed, in no order."""

    ray: Array  # (p,) int64
    thing: Array  # (p,) int32
    distance: Array  # (p,) float64


NO_PANES = Panes(np.empty(0, np.int64), np.empty(0, np.int32), np.empty(0))


class Hits(NamedTuple):
    thing: Array  # (n,) int32: the first opaque thing on each ray, or -1
    distance: Array  # (n,) float64 metres to it, or the ray's length
    panes: Panes  # those before it


class Caster(Protocol):
    def cast(self, origins: Array, directions: Array, lengths: Array) -> Hits:
        """(n, 3) metres, (n, 3) unit vectors and (n,) metres, all float64."""
        ...


def nearest(first: Hits, *others: Hits) -> Hits:
    """What the same rays hit among several parts of the scenery, together."""
    thing, distance = first.thing, first.distance
    for other in others:
        nearer = (other.thing >= 0) & (other.distance <= distance)
        thing = np.where(nearer, other.thing, thing)
        distance = np.where(nearer, other.distance, distance)
    return Hits(thing, distance, panes_before(distance, [h.panes for h in (first, *others)]))


def panes_before(distance: Array, found: list[Panes]) -> Panes:
    found = [panes for panes in found if len(panes.ray)]
    if not found:
        return NO_PANES
    ray, thing, away = (np.concatenate(column) for column in zip(*found, strict=True))
    before = away <= distance[ray]
    return Panes(ray[before], thing[before], away[before])


def solid_distance(hits: Hits) -> Array:
    """(n,) metres to the first surface of any kind: what stops a body or a sound."""
    distance = hits.distance.copy()
    np.minimum.at(distance, hits.panes.ray, hits.panes.distance)
    return distance
