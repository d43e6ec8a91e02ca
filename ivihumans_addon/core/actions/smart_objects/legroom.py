"""Measure the room for a sitter at a table, and how far the chair must be pulled out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import ahead
from ...perception.caster import PAST_SURFACE, Caster
from ...world.scenery import transformed
from ...world.smart import SmartObject
from ...world.stage import Stage

# Metres from the hips to a table's edge.
_AT_EASE, _TIGHT, _CUT = 0.25, 0.21, 0.08
_TO_STAND = 0.56  # for someone to stand between it and the chair
# And to something solid at the knees.
_KNEES, _KNEES_TIGHT = 0.48, 0.36
_BACK = 0.13  # from the hips to a back rest, at least
_WIDEST_CHAIR = 1.05
_HIGHEST_SEAT = 1.1

_UP = np.array([0.0, 0.0, 1.0])
_LINE = np.arange(-0.6, 0.601, 0.025)  # metres ahead of the hips
_MOST_OWN = 24  # surfaces of the seat itself that a ray passes


class Fit(NamedTuple):
    """How someone fits on a seat. Metres, with the chair where the author has it."""

    hips: Array  # (3,) the point of the seat under them
    heading: float
    floor: float  # its height
    rear: float  # from the hips to the chair's back
    sides: tuple[float, float]  # its right side and its left, towards the left
    top: float  # the height of its highest point
    seated: float = 0.0  # how far it is pulled out while it is sat on
    out: float = 0.0  # and to get in or out
    cut_by: int = -1  # a table that leaves no room for a body

    def pulled(self, distance: float) -> Array:
        """(3,) the chair's shift."""
        return -distance * ahead(self.heading)


@dataclass(frozen=True, eq=False)
class Legroom:
    caster: Caster
    stage: Stage
    objects: Mapping[int, SmartObject]

    def fit(self, thing: int, hips: Array, heading: float) -> Fit:
        fit = self._outline(thing, hips, heading)
        table, edge = self._table(thing, fit)
        if table < 0:
            return fit
        knees = self._knee_room(thing, fit)
        if edge >= _TIGHT and knees >= _KNEES_TIGHT:
            return fit
        smart, wanted = (
            self.objects.get(thing, SmartObject(())),
            max(_AT_EASE - edge, _KNEES - knees),
        )
        sit = smart.offers("SIT")
        bench = fit.sides[1] - fit.sides[0] > _WIDEST_CHAIR or bool(sit and len(sit.slots) > 1)
        built_in = bench and fit.top > hips[2] + 0.25
        room = self._room_behind(thing, fit) if smart.pulls_out and not built_in else 0.0
        seated = min(wanted, room)
        # A bench stays out, as others sit on it too.
        out = seated if bench else min(max(wanted, _TO_STAND - edge), room)
        if edge + seated < _TIGHT:
            further = min(_TIGHT - edge - seated, self._seat_behind(fit))
            hips, edge = hips + fit.pulled(further), edge + further
            fit = fit._replace(hips=hips, rear=fit.rear - further)
        return fit._replace(seated=seated, out=out, cut_by=table if edge + seated < _CUT else -1)

    def _outline(self, thing: int, hips: Array, heading: float) -> Fit:
        stage, axes = self.stage, np.array([ahead(heading), ahead(heading + np.pi / 2), _UP])
        parts: list[Array] = [np.zeros((1, 3))]
        for index in stage.pieces_of[thing]:
            if (matrix := stage.matrix(index)) is not None:
                vertices = stage.scenery.pieces[index].shape.vertices
                some = vertices[:: len(vertices) // 4000 + 1]
                parts.append((transformed(some, matrix) - hips) @ axes.T)
        points = np.concatenate(parts)
        low, high = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        # Under the feet, unless the floor is a part of the same object.
        start = hips + 0.15 * ahead(heading) - 0.1 * _UP
        (below,), (drop,) = self._cast(thing, start[None], -_UP, _HIGHEST_SEAT)
        floor = start[2] - drop if below >= 0 else hips[2] + max(low[2], -_HIGHEST_SEAT)
        return Fit(hips, heading, float(floor), -low[0], (low[1], high[1]), hips[2] + high[2])

    def _across(self, fit: Fit, *offsets: float) -> Array:
        return fit.hips + np.outer(offsets, ahead(fit.heading + np.pi / 2))

    def _table(self, thing: int, fit: Fit) -> tuple[int, float]:
        """What is over the lap, or -1, and how far ahead it begins. Found from above."""
        starts = self._across(fit, -0.12, 0.0, 0.12) + 0.8 * _UP
        starts = starts + _LINE[:, None, None] * ahead(fit.heading)
        hits = self._cast(thing, starts.reshape(-1, 3), -_UP, 0.7)[0].reshape(-1, 3).max(axis=1)
        # A loose cushion or a back rest does not reach out over the knees.
        (over_knees,) = np.nonzero((hits >= 0) & (_LINE > 0.3))
        if not len(over_knees):
            return -1, np.inf
        # The gaps of a slatted top do not end it.
        solid = np.convolve(hits >= 0, np.ones(2), "full")[1:] > 0
        (free,) = np.nonzero(~solid[: over_knees[0]])
        first = min(free[-1] + 2, over_knees[0]) if len(free) else 0
        return int(hits[first] if hits[first] >= 0 else hits[over_knees[0]]), _LINE[first] - 0.0125

    def _knee_room(self, thing: int, fit: Fit) -> float:
        """A table's leg goes between the knees; a counter's front stops both."""
        starts = self._across(fit, -0.13, 0.13) + 0.06 * _UP
        return float(self._cast(thing, starts, ahead(fit.heading), _KNEES)[1].max())

    def _room_behind(self, thing: int, fit: Fit) -> float:
        """Up to a wall, the edge of the floor, or half of the way to another chair."""
        back, farthest = -ahead(fit.heading), 1.2
        across = self._across(fit, 0.9 * fit.sides[0], 0.0, 0.9 * fit.sides[1])
        heights = (-0.1, max(fit.top - fit.hips[2] - 0.05, -0.05))
        starts = np.concatenate([across + height * _UP for height in heights])
        hits, free = self._cast(thing, starts + (fit.rear - 0.03) * back, back, farthest + 0.05)
        shared = [hit in self.objects and self.objects[hit].pulls_out for hit in hits.tolist()]
        room = float(((free - 0.05) / np.where(shared, 2, 1)).min())
        steps = np.arange(0.05, farthest, 0.05)
        legs = np.append(fit.hips[:2], fit.floor + 0.1) + (fit.rear + steps)[:, None] * back
        (off,) = np.nonzero(self._cast(thing, legs, -_UP, 0.2)[0] < 0)
        room = min(room, float(steps[off[0]]) - 0.05) if len(off) else room
        return room if room > 0.02 else 0.0

    def _seat_behind(self, fit: Fit) -> float:
        """How much further back the hips can be on the seat."""
        start = fit.hips[None] + 0.25 * _UP
        (free,) = self._cast(-2, start, -ahead(fit.heading), max(fit.rear, 0.01))[1]
        return max(float(free) - _BACK, 0.0)

    def _cast(self, own: int, starts: Array, way: Array, length: float) -> tuple[Array, Array]:
        """What each ray hits besides the thing `own`, glass too, and how far it is free."""
        things, free = np.full(len(starts), -1), np.full(len(starts), length)
        rays, gone = np.arange(len(starts)), np.zeros(len(starts))
        for _ in range(_MOST_OWN):
            origins, ways = starts[rays] + gone[:, None] * way, np.tile(way, (len(rays), 1))
            hit, away, panes = self.caster.cast(origins, ways, length - gone)
            hit, away = hit.copy(), away.copy()
            for ray, thing, distance in zip(*panes, strict=True):
                if thing != own and distance < away[ray]:
                    hit[ray], away[ray] = thing, distance
            gone = gone + away
            found = (hit >= 0) & (hit != own)
            things[rays[found]], free[rays[found]] = hit[found], gone[found]
            onward = (hit == own) & (gone + 10 * PAST_SURFACE < length)
            rays, gone = rays[onward], gone[onward] + 10 * PAST_SURFACE
            if not len(rays):
                break
        return things, free


def no_room(seat: str, table: str) -> str:
    return (
        f"Nobody fits on '{seat}': '{table}' is over the seat, and the seat cannot be pulled out. "
        "Move them apart. Or leave room behind it, tick its Pull Out, and if it is a part of an "
        "instance, use Object > Apply > Make Instances Real."
    )
