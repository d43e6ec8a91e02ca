"""Telling from its furniture that a set is not life-size."""

import re

import numpy as np

from ..problems import doubt
from .scenery import Scenery, transformed

# By a word of an object's name: the least, the usual and the most metres from bottom to top.
_HEIGHTS = {
    "armchair": (0.65, 0.9, 1.2),
    "bench": (0.35, 0.8, 1.1),
    "bookcase": (0.7, 1.8, 2.8),
    "car": (1.1, 1.5, 2.1),
    "chair": (0.65, 0.88, 1.15),
    "desk": (0.6, 0.75, 1.2),
    "door": (1.8, 2.1, 3.2),
    "doorway": (1.9, 2.4, 3.5),
    "fridge": (0.8, 1.8, 2.1),
    "sofa": (0.6, 0.85, 1.15),
    "streetlight": (2.5, 5.0, 14.0),
    "table": (0.35, 0.75, 0.95),
}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def doubt_size(scenery: Scenery) -> None:
    """It takes two kinds of thing that agree, and two thirds of the kinds."""
    tallest = _tallest(scenery)
    small = [kind for kind, (height, _) in tallest.items() if height < _HEIGHTS[kind][0]]
    large = [kind for kind, (height, _) in tallest.items() if height > _HEIGHTS[kind][2]]
    odd = sorted(max(small, large, key=len), key=lambda kind: tallest[kind][0] / _HEIGHTS[kind][1])
    if len(odd) >= 2 and 3 * len(odd) >= 2 * len(tallest):
        kind = odd[len(odd) // 2]
        (height, index), usual = tallest[kind], _HEIGHTS[kind][1]
        doubt(
            f"The set does not seem life-size: '{scenery.things[index].name}' is {height:.3g} m "
            f"tall, where about {usual:g} m is usual. Scale the set by about {usual / height:.2g}, "
            "or change the scene's Unit Scale.",
            scenery.things[index],
        )


def _tallest(scenery: Scenery) -> dict[str, tuple[float, int]]:
    """Of each kind, as a "table leg" is no table: its height, and which thing it is."""
    kinds = [
        next((word for word in map(str.lower, _WORD.findall(thing.name)) if word in _HEIGHTS), "")
        for thing in scenery.things
    ]
    levels: dict[int, list[float]] = {}
    for piece in (piece for piece in scenery.pieces if kinds[piece.thing]):
        levels.setdefault(piece.thing, []).extend(transformed(piece.shape.box, piece.matrix)[:, 2])
    rising = sorted((float(np.ptp(each)), thing) for thing, each in levels.items())
    return {kinds[thing]: (height, thing) for height, thing in rising if height}
