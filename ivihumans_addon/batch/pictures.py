"""Draw a take's paths from above, with its stills beside them."""

import colorsys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ..core.navigation.surface import Surface
from ..core.take import Take
from ..core.world.bodies import Posture

PAPER = (28, 28, 30)
GAP = 4  # pixels

_GROUND = (70, 72, 76)
_FINE = 3  # It is drawn so many times too large, as Pillow's lines are jagged.
_MOST_PATHS, _MOST_POINTS = 300, 120


def plan_of(take: Take, surface: Surface, side: int) -> Image.Image:
    """The ground, with +Y up, and each person's way, which ends in a dot."""
    tracks, size = take.tracks, side * _FINE
    first, last = int(tracks.rows(np.array(0.0))), len(tracks.root) - 1
    rows = np.linspace(first, last, _MOST_POINTS).astype(int)
    columns = np.arange(0, len(take.ids), -(-len(take.ids) // _MOST_PATHS))
    points = (tracks.root[rows][:, columns] + tracks.origin)[..., :2]
    present = tracks.posture[rows][:, columns] != Posture.ABSENT
    regions = surface.regions[surface.kept]
    boxes = np.column_stack([regions[name] for name in ("x0", "y1", "x1", "y0")]).reshape(-1, 2)
    # All of the ground, so that takes compare, unless the people would be lost on it.
    walked = points[present] if present.any() else points[0]
    shown = np.vstack([boxes, walked])
    if np.ptp(shown, axis=0).max() > 3 * np.ptp(walked, axis=0).max() + 10:
        shown = np.vstack([walked - 2, walked + 2])
    middle, scale = (shown.min(0) + shown.max(0)) / 2, 0.94 * size / np.ptp(shown, axis=0).max()

    def pixels(metres: np.ndarray) -> np.ndarray:
        return (metres - middle) * (scale, -scale) + size / 2

    picture = Image.new("RGB", (size, size), PAPER)
    pen = ImageDraw.Draw(picture)
    for box in pixels(boxes).reshape(-1, 4).tolist():
        pen.rectangle(box, _GROUND)
    width = _FINE * 2 if len(columns) <= 30 else _FINE // 2
    for place, column in enumerate(columns.tolist()):
        hue = column * 0.618 % 1
        colour = tuple(round(255 * part) for part in colorsys.hsv_to_rgb(hue, 0.6, 1))
        if way := list(map(tuple, pixels(points[present[:, place], place]).tolist())):
            pen.line(way, colour, width, joint="curve")
            pen.circle(way[-1], width * 1.2 + 3, colour)
    return picture.reduce(_FINE)


def strip_of(plan: Image.Image, stills: Sequence[Path]) -> Image.Image:
    parts = [plan, *(Image.open(path).convert("RGB") for path in stills)]
    for part in parts:
        part.thumbnail((part.width, plan.height))  # A draft may be drawn larger.
    width = sum(part.width + GAP for part in parts) - GAP
    strip, left = Image.new("RGB", (width, max(part.height for part in parts)), PAPER), 0
    for part in parts:
        strip.paste(part, (left, 0))
        left += part.width + GAP
    return strip
