"""Telling from its furniture that a set is not life-size."""

import re

import numpy as np

from ..problems import doubt
from .scenery import Scenery, transformed

# Metres from bottom to top, by a word of an object's name.
_USUAL_HEIGHTS = {
    "armchair": 0.9,
    "bookcase": 1.8,
    "car": 1.5,
    "chair": 0.88,
    "desk": 0.75,
    "door": 2.1,
    "doorway": 2.2,
    "fridge": 1.8,
    "sofa": 0.85,
    "table": 0.75,
}
_LEAST, _MOST = 0.65, 1.7  # factors on those, between which real ones lie
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def doubt_size(scenery: Scenery) -> None:
    """It takes two kinds of thing that agree, as a "table leg" is no table."""
    heights: dict[int, list[float]] = {}
    for piece in scenery.pieces:
        heights.setdefault(piece.thing, []).extend(transformed(piece.shape.box, piece.matrix)[:, 2])
    tallest: dict[str, tuple[float, int]] = {}  # of each kind: its height, and which thing it is
    for thing, levels in heights.items():
        words = map(str.lower, _WORD.findall(scenery.things[thing].name))
        if kind := next((word for word in words if word in _USUAL_HEIGHTS), None):
            tallest[kind] = max(tallest.get(kind, (0.0, thing)), (float(np.ptp(levels)), thing))
    factors = {
        kind: height / _USUAL_HEIGHTS[kind] for kind, (height, _) in tallest.items() if height
    }
    small, large = (
        [k for k in factors if factors[k] < _LEAST],
        [k for k in factors if factors[k] > _MOST],
    )
    odd = sorted(max(small, large, key=len), key=factors.__getitem__)
    if len(odd) >= 2 and 3 * len(odd) >= 2 * len(factors):
        kind = odd[len(odd) // 2]
        height, thing = tallest[kind][0], scenery.things[tallest[kind][1]]
        doubt(
            f"The set does not seem life-size: '{thing.name}' is {height:.3g} m tall, where about "
            f"{_USUAL_HEIGHTS[kind]:g} m is usual. Scale the set by about {1 / factors[kind]:.2g}, "
            "or change the scene's Unit Scale.",
            thing,
        )
