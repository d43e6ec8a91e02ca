"""Reading drawings: how rightly, how fast against OpenCV, and the whole live loop."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import boards
import bpy
import cv2
import numpy as np
from explored import explore
from ivihumans import api
from ivihumans.ivihumans_addon.blender.features.whiteboard.live import running_board
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import Run
from ivihumans.ivihumans_addon.core.whiteboard.corners import propose_corners
from ivihumans.ivihumans_addon.core.whiteboard.outlines import Masonry
from ivihumans.ivihumans_addon.core.whiteboard.perspective import UNIT_SQUARE, homography
from ivihumans.ivihumans_addon.core.whiteboard.reading import Reader, Recipe
from ivihumans.ivihumans_addon.core.whiteboard.thresholds import Method
from outside_data import DATA
from sets import fresh_scene

from .figure import Figure
from .measuring import best_time

SEEDS = range(100, 120)  # every fourth board is a blackboard
WIDTH = 30.0  # metres, the default


def run() -> Iterator[Figure]:
    yield from _accuracy()
    yield from _speed()
    yield from _photos()
    yield from _loop()


def _accuracy() -> Iterator[Figure]:
    misses, doors = [], 0
    scores = {(method, tidy): [] for method in Method for tidy in (True, False)}
    wrong = dict.fromkeys(Method, 0)
    for seed in SEEDS:
        maze, camera = boards.maze(seed), boards.Camera(seed)
        picture = camera.shoot(boards.drawn(maze.ink, chalk=seed % 4 == 3))
        corners = propose_corners(picture)
        misses.append(np.linalg.norm((corners - camera.corners) * camera.size, axis=1).max())
        doors += len(maze.joined)
        for method, tidy in scores:
            ink = Reader(Recipe(corners, method=method, tidy=tidy), picture).read(picture).walls
            scores[method, tidy].append(boards.f1(ink, boards.truth(maze.ink, ink.shape)))
            if tidy:
                pixel = WIDTH / ink.shape[1]
                walls = Masonry.of(ink, 0.15 / pixel, 0.3 / pixel).walls(ink)
                wrong[method] += boards.wrong_doors(walls, maze.joined)
    name = f"Worst proposed corner, on {len(SEEDS)} boards at 1280x720"
    yield Figure(name, max(misses), "px", "1 px", max(misses) <= 1)
    for method in Method:
        label, usual = method.name.replace("_", " ").capitalize(), method == Method.REGIONAL
        worst, missed = min(scores[method, True]), wrong[method]
        yield Figure(f"{label}: mean F1 at 2 px, alone", np.mean(scores[method, False]))
        yield Figure(f"{label}: mean F1, cleaned up", np.mean(scores[method, True]))
        target = ("0.95", worst >= 0.95) if usual else ()
        yield Figure(f"{label}: worst F1, cleaned up", worst, "", *target)
        target = ("0", missed == 0) if usual else ()
        yield Figure(f"{label}: of {doors} pairs of rooms, not as drawn", missed, "", *target)


def _speed() -> Iterator[Figure]:
    """Ours starts from colour and cleans up. OpenCV is handed grey, and uses every core."""
    for size in ((320, 240), (1280, 720)):
        camera = boards.Camera(SEEDS[0], size)
        picture = camera.shoot(boards.drawn(boards.maze(SEEDS[0]).ink))
        reader = Reader(Recipe(camera.corners), picture, size[::-1])
        grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
        matrix = homography(camera.corners * size, UNIT_SQUARE * size)

        def ours(reader: Reader = reader, picture: np.ndarray = picture) -> object:
            return reader.segment(picture, reader.rectify(picture))

        def theirs(grey: np.ndarray = grey, matrix: np.ndarray = matrix) -> object:
            board, window = cv2.warpPerspective(grey, matrix, grey.shape[::-1]), len(grey[0]) // 12
            mean, below = cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV
            return cv2.adaptiveThreshold(board, 255, mean, below, window | 1, 10)

        own, peer = np.min([[best_time(each, 20) for each in (ours, theirs)] for _ in range(8)], 0)
        name = "Rectifying and segmenting at {}x{}".format(*size)
        yield Figure(name, 1000 * own, "ms")
        yield Figure(f"{name}, against OpenCV", own / peer, "x", "2x", own <= 2 * peer)


def _photos() -> Iterator[Figure]:
    for photo in sorted(DATA.glob("drawings/*.jpg")):
        fresh_scene()
        crossings, spread, _ = explore(photo, 60)
        name = f"{photo.stem}: pixels of ink walked over by 16 agents in 60 s"
        yield Figure(name, crossings, "", "0", crossings == 0)
        yield Figure(f"{photo.stem}: the board's 2 m squares that they enter", 100 * spread, "%")
        fresh_scene()
        seconds = best_time(lambda photo=photo: api.import_board(photo), 1)
        yield Figure(f"{photo.stem}: to a populated level", seconds, "s", "60 s", seconds < 60)


def _loop() -> Iterator[Figure]:
    """A grainy 1280x720 JPEG for each step, in which a hand never stops moving."""
    steps, camera, board = 96, boards.Camera(SEEDS[1]), boards.drawn(boards.maze(SEEDS[1]).ink)
    with tempfile.TemporaryDirectory() as folder:
        for step in range(steps):
            seen, x = board.copy(), 0.3 + 0.001 * step
            if step:
                boards.bar(seen, (x + 0.03, 1), (x, 0.6), boards.SKIN, 110)
            boards.save(Path(folder, f"{step}.jpg"), camera.shoot(seen))
        for senses in (True, False):
            fresh_scene()
            first = Path(folder, "0.jpg")
            api.import_board(first, kind="SEQUENCE", rate=24, length=60, people=1000)
            bpy.data.objects["People 1"].ivihumans.agent.senses = senses
            run = Run(bpy.context, steps / 24)
            live, simulation = running_board(), run.simulation
            assert live and len(simulation.scenario.agents) == 1000
            for _ in range(24):
                run.step(bpy.context)
            before, changes, start = (
                live.watch.pictures_read,
                live.changes,
                perf_counter(),
            )
            while not simulation.finished:
                run.step(bpy.context)
            rate = (live.watch.pictures_read - before) / (perf_counter() - start)
            run.close()
            assert live.changes - changes > 20, "the ground must be rebuilt throughout"
            name = f"The whole loop with 1,000 agents {'with' if senses else 'without'} senses"
            yield Figure(name, rate, "pictures a second")
