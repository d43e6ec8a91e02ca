"""People cross a maze on a whiteboard, while it is redrawn.

A pen shuts the door that they are making for, a hand herds them north, and a strip of paper
bridges the wall there. The drawing is keyed Grease Pencil, so the file needs no other, and you can
draw on it yourself. The pen and the paper that you see are props: only the drawing makes walls.
"""

from typing import Any

import bpy
import numpy as np

from ... import api
from ..finishes import BLACK, CHROME, WHITE
from ..modelling import Finish, Model, Point, arc
from ..staging import add_camera, add_sun, collection, frame_at, set_film
from .strokes import PenLine, add_pencil

SECONDS = 26
# Seconds from which, and until which, each happens.
PEN, HAND, PAPER = (3.0, 4.5), (6.0, 14.0), (11.0, 12.0)
DOOR, BRIDGE = ((13, 1.0), (13, 3.6)), (13, 7.8)

_INK, _SKIN = 0x1C1C24, 0xDEAA8A
_KEY_EVERY = 3  # frames
_DESK = Finish("Desk", 0xB07C4C, 0.5)


def build() -> None:
    set_film(SECONDS, sky=0xCFD8E0, sky_strength=0.7)
    scene: Any = bpy.context.scene
    scene.view_settings.exposure = 0.25  # so that paper shows on the white board
    with collection("Drawing"):
        layers = {"Maze": {1: _maze()}, "Pen": _keyed(PEN, _pen_line)}
        layers |= {"Paper": {frame_at(PAPER[1]): _paper()}, "Hand": _keyed(HAND, _hand)}
        drawing = add_pencil(layers)
        drawing.hide_render = True
    api.import_board(drawing, live=True, steadiness=0, people=14, wall_height=0.9, resolution=800)
    api.set_pre_roll(1.5)
    scene.ivihumans_bake.method = "RIGS"  # so that they are seen to eat
    with collection("Desk"):
        _furnish_desk()
    with collection("Camera and lights"):
        add_sun((0.4, 0.5, -1), 2.5, 0xFFF4E4)
        add_camera((10, -10.5, 15.5), (10, 4.4, 0), lens=31)


def _keyed(span: tuple[float, float], drawn: Any) -> dict[int, list[PenLine]]:
    """What `drawn` gives for each share of the span."""
    frames = range(frame_at(span[0]), frame_at(span[1]) + 1, _KEY_EVERY)
    return {frame: drawn(number / (len(frames) - 1)) for number, frame in enumerate(frames)}


def _line(*corners: Point) -> PenLine:
    """As unsteady as if drawn by hand."""
    along = np.linspace(0, len(corners) - 1, 8 * len(corners) - 7)
    points = np.column_stack(
        [np.interp(along, range(len(corners)), c) for c in np.transpose(corners)]
    )
    return PenLine((points + 0.05 * np.sin(1.1 * points[:, ::-1] + points)).tolist(), _INK, 0.09)


def _maze() -> list[PenLine]:
    lines = [
        _line((0, 0), (20, 0), (20, 10), (0, 10), (0, 0)),
        _line((5.5, 0), (5.5, 3.2)),
        _line((5.5, 5.6), (5.5, 10)),
        _line((0, 6.2), (2.8, 6.2)),
        _line((13, 0), DOOR[0]),
        _line(DOOR[1], (13, 10)),
        _line((16.3, 10), (16.3, 6.6)),
        PenLine(arc((5.5, 10), 3.0, -62, 0), _INK, 0.09),
    ]
    dabs = [((2.2, 2.6), 0x2341AF, 0.8), ((18.3, 8.4), 0x8732A0, 0.8), ((17.8, 1.8), 0xD02030, 0.5)]
    dabs += [(at, 0x20A048, 0.25) for at in ((1.4, 8.4), (10.2, 9.0))]
    return lines + [PenLine([at], colour, radius) for at, colour, radius in dabs]


def _pen_line(share: float) -> list[PenLine]:
    return [_line(DOOR[0], np.add(DOOR[0], share * np.subtract(DOOR[1], DOOR[0])).tolist())]


def _paper() -> list[PenLine]:
    return [PenLine([(BRIDGE[0] - 0.5, BRIDGE[1]), (BRIDGE[0] + 0.5, BRIDGE[1])], 0xFFFFFF, 1.0)]


def _hand(share: float) -> list[PenLine]:
    """It reaches in from the south, and is taken away."""
    x, y = 10.6, float(np.interp(share, (0, 0.15, 0.75, 1), (-5.5, -1.2, 2.4, -7)))
    strokes = [PenLine([(x, y - 9), (x, y - 1)], _SKIN, 0.7), PenLine([(x, y)], _SKIN, 1.15)]
    for root, tip in (
        (-0.8, (-1.3, 2.2)),
        (-0.25, (-0.4, 2.7)),
        (0.3, (0.5, 2.6)),
        (0.8, (1.35, 2)),
    ):
        strokes.append(PenLine([(x + root, y + 0.4), (x + tip[0], y + tip[1])], _SKIN, 0.26))
    return [*strokes, PenLine([(x - 0.7, y - 0.4), (x - 2.1, y + 0.6)], _SKIN, 0.3)]


def _furnish_desk() -> None:
    (west, north, _), (east, south, _) = api.board_point(0, 0), api.board_point(1, 1)
    desk = Model()
    desk.box(_DESK, (-25, 45), (-12, 35), (-1, -0.25))
    for x in (west - 0.35, east):
        desk.box(CHROME, (x, x + 0.35), (south - 0.35, north + 0.35), (-0.25, 0.12), 0.05)
    for y in (south - 0.35, north):
        desk.box(CHROME, (west, east), (y, y + 0.35), (-0.25, 0.12), 0.05)
    api.set_footing(desk.place("Desk"), "PASSABLE")

    pen = Model()
    with pen.at((0, 0, 0), (8, 32, 0)):
        pen.lathe(BLACK, [(0.06, 0), (0.16, 0.5), (0.26, 0.55), (0.34, 1.2)])
        pen.cylinder(WHITE, 0.42, (1.2, 5.5))
        pen.cylinder(BLACK, 0.44, (5.5, 6.2))
    start, end = ((*each, 0.9) for each in DOOR)
    away = (24, 0, 14)
    _move(pen.place("Pen"), {PEN[0] - 1: away, PEN[0]: start, PEN[1]: end, PEN[1] + 1.2: away})

    paper = Model()
    paper.box(Finish("Paper", 0xFFFFFF, 0.9, glow=0.1), (-1.5, 1.5), (-0.95, 0.95), (0, 0.01))
    fall = {
        PAPER[0] - 0.8: (22, 14, 12),
        PAPER[1] - 0.2: (*BRIDGE, 0.95),
        PAPER[1] + 0.1: (*BRIDGE, 0),
    }
    _move(paper.place("Paper"), fall)


def _move(obj: bpy.types.Object, places: dict[float, Point]) -> None:
    api.set_footing(obj, "PASSABLE")
    for seconds, place in places.items():
        obj.location = place
        obj.keyframe_insert("location", frame=frame_at(seconds))
