"""From photographs of seeded mazes to corners, ink, colours and outlines."""

import io

import boards
import cv2
import numpy as np
import pytest
import shapely
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from ivihumans.ivihumans_addon.core.whiteboard import filters, photo_files, thresholds
from ivihumans.ivihumans_addon.core.whiteboard.blobs import AREA, find_blobs
from ivihumans.ivihumans_addon.core.whiteboard.corners import propose_corners
from ivihumans.ivihumans_addon.core.whiteboard.marks import marks_of
from ivihumans.ivihumans_addon.core.whiteboard.outlines import Masonry, trace
from ivihumans.ivihumans_addon.core.whiteboard.pens import Meaning
from ivihumans.ivihumans_addon.core.whiteboard.perspective import (
    UNIT_SQUARE,
    homography,
    rectify,
    signed_area,
)
from ivihumans.ivihumans_addon.core.whiteboard.reading import Reader, Recipe, require_walls
from PIL import Image, ImageOps


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "chalk"), [(0, False), (1, False), (6, False), (3, True)])
def test_a_photographed_maze_is_read_as_it_was_drawn(seed, chalk):
    maze, camera = boards.maze(seed), boards.Camera(seed)
    picture = camera.shoot(boards.drawn(maze.ink, chalk))
    corners = propose_corners(picture)
    assert np.linalg.norm((corners - camera.corners) * camera.size, axis=1).max() < 1
    reader = Reader(Recipe(corners), picture)
    assert reader.chalk == chalk and reader.aspect == pytest.approx(1.6, rel=0.01)
    ink = reader.read(picture).walls
    assert boards.f1(ink, boards.truth(maze.ink, reader.shape)) > 0.95
    slip = ink.shape[1] / 100
    assert boards.wrong_doors(Masonry.of(ink, 0, slip).walls(ink), maze.joined) == 0
    assert boards.wrong_doors(ink, maze.joined) > 0, "it has slips of the pen to close"


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 2, 6])
def test_specks_glare_and_shadows_alone_are_a_blank_board(seed):
    camera = boards.Camera(seed)
    picture = camera.shoot(boards.drawn(np.zeros(boards.SIZE[::-1], np.uint8)))
    with pytest.raises(AuthoringError, match="blank"):
        require_walls(Reader(Recipe(camera.corners), picture).read(picture), "Board")
    assert Reader(Recipe(camera.corners, tidy=False), picture).read(picture).walls.mean() > 0.01


def glared(board, brightness):
    """With grain, and a lamp's reflection in the middle."""
    y, x = np.mgrid[: len(board), : board.shape[1]] - np.reshape(board.shape, (2, 1, 1)) / 2
    lit = board + brightness * np.exp(-(x**2 + y**2) / (2 * 70**2))
    grain = np.random.default_rng(0).normal(0, 3, (*board.shape, 3))
    return np.uint8(np.clip(lit[..., None] + grain, 0, 255))


def test_a_thin_line_that_glare_burns_nearly_white_is_still_a_whole_wall():
    board = np.full((480, 800), 200.0)
    board[239:241, 50:750] = 130
    picture = glared(board, 121)
    assert np.median(picture[239:241, 380:420]) >= 248
    sketch = Reader(Recipe(UNIT_SQUARE), picture).read(picture)
    walls = Masonry.of(sketch.walls, 0, 4).walls(sketch.walls)
    assert walls[236:244, 55:745].any(axis=0).all() and not sketch.marks.any()
    assert not walls[:232].any() and not walls[248:].any()


def test_broad_glare_on_a_blackboard_is_no_wall():
    board = np.full((480, 800), 45.0)
    board[60:66, 50:750] = 220
    picture = glared(board, 190)
    walls = Reader(Recipe(UNIT_SQUARE), picture).read(picture).walls
    assert walls[60:66, 55:745].all() and not walls[70:].any()


@pytest.mark.slow
def test_every_method_finds_the_lines_and_one_threshold_fails_in_uneven_light():
    maze, camera = boards.maze(4), boards.Camera(4, (640, 360))
    picture, scores = camera.shoot(boards.drawn(maze.ink)), {}
    for method in thresholds.Method:
        for tidy in (False, True):
            reader = Reader(Recipe(camera.corners, method=method, offset=20, tidy=tidy), picture)
            ink = reader.read(picture).walls
            scores[method.name, tidy] = boards.f1(ink, boards.truth(maze.ink, reader.shape))
    assert all(scores[method.name, True] > 0.9 for method in thresholds.Method), scores
    assert scores["GLOBAL", False] < 0.7 < scores["MOVING_AVERAGE", False], scores
    assert scores["REGIONAL", False] > 0.85, scores


def test_the_histogram_methods_divide_two_peaks():
    histogram = np.zeros(256)
    histogram[[40, 60, 190, 200]] = 10, 10, 50, 100
    assert thresholds.two_peaks(histogram) == (40 + 200) / 2
    assert thresholds.iterative_selection(histogram) == pytest.approx((50 + 590 / 3) / 2)


@pytest.mark.slow
@pytest.mark.parametrize("chalk", [False, True])
def test_colours_are_marks_and_a_hand_is_a_solid_wall(chalk):
    camera, board = boards.Camera(1), boards.drawn(boards.maze(1).ink, chalk)
    pens = (boards.GREEN, boards.RED, boards.BLUE, boards.PURPLE)
    chalks = ((130, 220, 140), (240, 140, 150), (130, 170, 240), (200, 140, 230))
    for number, colour in enumerate(chalks if chalk else pens):
        boards.dab(board, boards.room(number, 1), colour)
    boards.bar(board, (0.6, 1), (0.55, 0.6), boards.SKIN, 130)
    picture = camera.shoot(board)
    sketch = Reader(Recipe(camera.corners), picture).read(picture)
    marks, size = marks_of(sketch.marks, 10), sketch.walls.shape[::-1]
    assert [mark.meaning for mark in marks] == list(Meaning)[1:]
    for number, mark in enumerate(marks):
        assert mark.middle == pytest.approx(boards.room(number, 1), abs=0.005)
        x, y = np.int32(mark.middle * size)
        assert not sketch.walls[y - 30 : y + 30, x - 30 : x + 30].any()
    x, y = np.int32(np.multiply((0.57, 0.76), size))
    assert sketch.walls[y - 60 : y + 60, x - 25 : x + 25].all()


def test_a_plan_from_a_program_keeps_its_own_corners():
    plan = np.full((300, 400, 3), 255, np.uint8)
    cv2.polylines(plan, [np.array([[80, 40], [320, 40], [380, 260], [20, 260]])], True, 0, 3)
    assert np.array_equal(propose_corners(plan), UNIT_SQUARE)


def test_rectifying_and_filtering_agree_with_opencv():
    random = np.random.default_rng(0)
    grey = cv2.GaussianBlur(random.integers(0, 256, (90, 121), np.uint8), (0, 0), 1)
    matrix = homography(UNIT_SQUARE * (64, 48), np.array([[9, 4], [110, 12], [99, 85], [3, 70.0]]))
    middles = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    theirs = cv2.warpPerspective(
        grey, np.linalg.inv(middles) @ matrix @ middles, (64, 48), flags=flags
    )
    assert np.abs(rectify(grey, matrix, (48, 64)) - theirs.astype(int)).max() <= 2
    for radius in (0, 1, 2, 5):
        square = np.ones((2 * radius + 1,) * 2, np.uint8)
        assert np.array_equal(filters.dilated(grey, radius), cv2.dilate(grey, square))
        assert np.array_equal(filters.eroded(grey, radius), cv2.erode(grey, square))
    mask = grey > 135
    areas = cv2.connectedComponentsWithStats(np.uint8(mask))[2][1:, cv2.CC_STAT_AREA]
    assert sorted(find_blobs(mask).boxes[:, AREA]) == sorted(areas)
    assert sum(map(signed_area, trace(mask, 0.0))) == mask.sum()


@pytest.mark.parametrize("degrees", [0, 20, 45, 70, 90, 135])
def test_a_small_gap_closes_at_any_angle_and_a_door_does_not(degrees):
    way = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])

    def pieces(gap):
        ink = np.zeros((320, 320), np.uint8)
        for side in (-1, 1):
            ends = [tuple(np.int32(160 + side * way * far).tolist()) for far in (gap / 2 + 1, 100)]
            cv2.line(ink, *ends, 1, 2)
        masonry = Masonry.of(ink > 0, 6, 13)
        outlines = trace(masonry.walls(ink > 0), masonry.tolerance)
        assert all(shapely.Polygon(each).is_valid and len(each) < 25 for each in outlines)
        return len(outlines)

    assert (pieces(11), pieces(26)) == (1, 2)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_photos_are_turned_upright_as_pillow_turns_them(kind):
    stored = np.random.default_rng(0).integers(0, 256, (6, 9, 3), np.uint8)
    for orientation in range(1, 9):
        image, file = Image.fromarray(stored), io.BytesIO()
        image.getexif()[274] = orientation
        image.save(file, kind, exif=image.getexif())
        data = file.getvalue()
        ours = photo_files.upright(stored, photo_files.orientation_of(data))
        assert np.array_equal(ours, ImageOps.exif_transpose(image))
    assert all(1 <= photo_files.orientation_of(data[:end]) <= 8 for end in range(len(data)))
    assert not photo_files.is_cut_short(data + b"a phone's trailer")
    assert photo_files.is_cut_short(data[:-9]) == (kind == "JPEG")
