"""Walls that follow a board through grain, a projector's light, and a take."""

from math import inf

import boards
import cv2
import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.actions.logs import table
from ivihumans.ivihumans_addon.core.whiteboard.history import FIELDS, History, rows_of
from ivihumans.ivihumans_addon.core.whiteboard.outlines import Masonry
from ivihumans.ivihumans_addon.core.whiteboard.projected import Unlighter
from ivihumans.ivihumans_addon.core.whiteboard.reading import Reader, Recipe
from ivihumans.ivihumans_addon.core.whiteboard.steadying import SteadyWalls


def covered(patches, point):
    """Whether a share of the board is in a wall."""
    outlines = [np.float32(each) for patch in patches.values() for each in patch]
    return sum(cv2.pointPolygonTest(each, tuple(point), False) > 0 for each in outlines) % 2 == 1


@pytest.mark.slow
def test_grain_and_a_blink_change_nothing_and_a_new_line_changes_only_its_own_patches():
    camera, board = boards.Camera(5, (640, 360)), boards.drawn(boards.maze(5).ink)
    before = camera.scene(board)
    middle = boards.room(3.1, 1.03)
    boards.bar(board, boards.room(2.85, 1.03), boards.room(3.35, 1.03), width=10)
    after, reader = camera.scene(board), Reader(Recipe(camera.corners), camera.expose(before))

    def ink(scene):
        return reader.read(camera.expose(scene)).walls

    first = ink(before)
    assert (first != ink(before)).sum() > 100, "the pictures themselves flicker"
    walls, changes = SteadyWalls(first, Masonry.of(first, 3, 5), 4), []
    for scene in [before] * 15 + [after] + [before] * 5 + [after] * 5 + [before] * 3:
        walls.see(ink(scene))
        for _ in range(2):
            walls.step()
            changes.append(walls.changes())
    drawn, wiped = np.flatnonzero(list(map(len, changes)))
    assert (drawn, wiped) == (2 * 21 + 3, 2 * 26 + 3) and len(changes[drawn]) <= 4
    assert covered(changes[drawn], middle) and not covered(walls.patches, middle)


@pytest.mark.parametrize("chalk", [False, True])
def test_projected_agents_are_not_walls_and_do_not_wipe_any(chalk):
    camera = boards.Camera(2, (640, 360))
    ink = boards.maze(2).ink
    board = np.uint8(boards.drawn(ink, chalk) * (1 if chalk else 0.55))
    reader = Reader(Recipe(camera.corners), camera.shoot(board))
    plain = reader.rectify(camera.shoot(board))
    crowd = np.random.default_rng(0).uniform((0.3, 0.3), (0.7, 0.7), (150, 2))
    for agent in crowd:
        boards.dab(board, agent + 0.002, (255, 255, 255), 12)
    picture, unlighter = camera.shoot(board), Unlighter(plain, chalk)
    unlighter.show(0.0, crowd)
    grey, true = reader.rectify(picture), reader.read(picture, plain).walls
    assert boards.f1(reader.read(picture).walls, true, 1) < 0.99
    assert boards.f1(reader.read(picture, unlighter.clean(0.3, grey, 4)).walls, true, 1) > 0.995


def test_a_line_drawn_under_a_projected_agent_is_read():
    white = np.full((96, 128), 150, np.uint8)
    unlighter, seen = Unlighter(white, chalk=False), white.copy()
    unlighter.show(0.0, np.array([[0.5, 0.5]]))
    seen[40:56, 56:72], seen[47:49] = 240, 60
    assert np.array_equal(unlighter.clean(0.1, seen, 8), np.minimum(seen, 150))


def test_a_history_comes_back_from_its_record():
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) / 4
    changes = {
        0.0: {0: [square, square[::-1] / 2], 1: [square + 0.5]},
        1.0: {0: []},
        2.0: {0: [square], 1: [square + 0.25]},
    }
    rows = [(time, *row) for time, patches in changes.items() for row in rows_of(patches)]
    again = History.of(table(FIELDS, rows))
    assert [(start, end, len(each)) for start, end, each in again.spans()] == [
        *[(2, inf, 1)] * 2,
        (-inf, 1, 2),
        (-inf, 2, 1),
    ]
    assert again.at(1.5)[0] == [] and np.array_equal(again.at(2)[1], [square + 0.25])
