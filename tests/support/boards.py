"""Seeded mazes on boards, photographed with OpenCV: in perspective, badly lit and grainy."""

from typing import NamedTuple

import cv2
import numpy as np

COLUMNS, ROWS = 7, 4  # rooms
SIZE = (1600, 1000)  # of the board's own drawing
BLACK, GREEN, RED = (28, 28, 34), (30, 130, 70), (200, 35, 45)
BLUE, PURPLE, SKIN = (35, 65, 175), (135, 50, 160), (222, 170, 138)


def room(column, row):
    """A room's middle, in shares of the board."""
    return 0.05 + 0.9 * np.array([(column + 0.5) / COLUMNS, (row + 0.5) / ROWS])


class Maze(NamedTuple):
    ink: np.ndarray  # uint8 coverage
    joined: dict  # for each two rooms side by side, whether a door joins them


def maze(seed):
    """Unsteady lines of several widths. Some walls have a door, and some a slip of the pen."""
    random, ink, joined = np.random.default_rng(seed), np.zeros(SIZE[::-1], np.uint8), {}

    def line(start, end):
        along = np.linspace(0, 1, 12)[:, None]
        wobble = np.sin(np.pi * along * random.integers(1, 3)) * random.normal(0, 2, 2)
        points = (start + (end - start) * along) * SIZE + wobble
        width = int(random.integers(2, 8))
        cv2.polylines(ink, [np.int32(points * 16)], False, 255, width, cv2.LINE_AA, 4)

    for column in range(-1, COLUMNS):
        for row in range(-1, ROWS):
            end = room(column + 0.5, row + 0.5)
            for dx, dy in ((1, 0), (0, 1)):
                if (row if dx else column) < 0:
                    continue
                start, beyond = room(column + 0.5 - dy, row + 0.5 - dx), (column + dx, row + dy)
                inner = min(column, row) >= 0 and beyond[0] < COLUMNS and beyond[1] < ROWS
                door = inner and random.random() < 0.55
                gap = 0.36 if door else random.choice([0, 0, 0.05])
                if inner:
                    joined[(column, row), beyond] = door
                line(start, start + (end - start) * (1 - gap) / 2)
                line(end - (end - start) * (1 - gap) / 2, end)
    return Maze(ink, joined)


def drawn(ink, chalk=False):
    """The board's own colours, (rows, columns, 3) uint8."""
    board, pen = ((38, 52, 46), (225, 225, 215)) if chalk else ((236, 236, 232), BLACK)
    share = ink[..., None] / np.float32(255)
    return np.uint8(np.float32(board) * (1 - share) + np.float32(pen) * share)


def dab(board, at, colour, radius=28):
    cv2.circle(
        board, tuple(np.int32(np.multiply(at, SIZE)).tolist()), radius, colour, -1, cv2.LINE_AA
    )


def bar(board, start, end, colour=BLACK, width=6):
    ends = [tuple(np.int32(np.multiply(each, SIZE)).tolist()) for each in (start, end)]
    cv2.line(board, *ends, colour, width, cv2.LINE_AA)


class Camera:
    """A pinhole that looks at the board askew, with a room's light."""

    def __init__(self, seed, size=(1280, 720)):
        random = self.random = np.random.default_rng([seed, 1])
        self.size = size
        turn = cv2.Rodrigues(random.uniform(-1, 1, 3) * (0.35, 0.35, 0.08))[0]
        square = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]])
        points = np.column_stack([(square - 0.5) * SIZE, np.zeros(4)]) @ turn.T + (0, 0, 1900)
        seen = points[:, :2] / points[:, 2:]
        self.corners = 0.5 + seen / size * 0.46 / np.abs(seen / size).max()  # shares
        # OpenCV puts a pixel's middle at whole numbers.
        ends = square * SIZE - 0.5, self.corners * size * 2 - 0.5
        self._matrix = cv2.getPerspectiveTransform(*map(np.float32, ends))
        y, x = np.float32(np.mgrid[0 : size[1], 0 : size[0]] / size[0])
        slope, edge = random.uniform(0, 2 * np.pi, 2)
        ramp = np.cos(slope) * x + np.sin(slope) * y
        light = 0.55 + 0.45 * (ramp - ramp.min()) / np.ptp(ramp)
        past = np.cos(edge) * (x - 0.5) + np.sin(edge) * (y - 0.28) - random.uniform(0.05, 0.2)
        shadow = 1 - random.uniform(0.15, 0.3) * np.clip(past / random.uniform(0.002, 0.03), 0, 1)
        self._light = np.float32((light * shadow)[..., None] * random.uniform(0.92, 1, 3))
        self._glare = np.zeros_like(self._light)
        for gx, gy, spread in random.uniform((0.2, 0.1, 0.015), (0.8, 0.45, 0.06), (3, 3)):
            spot = np.exp(-((x - gx) ** 2 + (y - gy) ** 2) / (2 * spread**2))
            self._glare += np.float32(random.uniform(60, 130) * spot[..., None])
        self._wall = tuple(random.uniform(95, 150, 3).tolist())
        self._specks = random.uniform(0.03, 0.97, (60, 2))
        self._grain = random.uniform(2, 6)

    def scene(self, board):
        """With no grain yet."""
        board, doubled = board.copy(), tuple(2 * side for side in self.size)
        for speck in self._specks:
            dab(board, speck, (110, 110, 110), 2)
        seen = cv2.warpPerspective(board, self._matrix, doubled, borderValue=self._wall)
        seen = cv2.resize(seen, self.size, interpolation=cv2.INTER_AREA)
        return cv2.GaussianBlur(seen * self._light + self._glare, (0, 0), 0.6)

    def expose(self, scene):
        grain = self.random.standard_normal(scene.shape, np.float32) * np.float32(self._grain)
        return np.uint8(np.clip(scene + grain, 0, 255))

    def shoot(self, board):
        return self.expose(self.scene(board))


def truth(ink, shape):
    return cv2.resize(ink, shape[::-1], interpolation=cv2.INTER_AREA) > 100


def f1(found, true, tolerance=2):
    """A pixel counts as right within `tolerance` of one of the other mask."""

    def share_near(mask, other):
        away = cv2.distanceTransform(np.uint8(~other), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        return (away[mask] <= tolerance).mean() if mask.any() else 0.0

    precision, recall = share_near(found, true), share_near(true, found)
    return 2 * precision * recall / max(precision + recall, 1e-9)


def wrong_doors(walls, joined):
    """How many pairs of rooms are joined where they were drawn apart, or the other way round."""
    size, wrong = np.array(walls.shape[::-1]), 0
    for (first, second), door in joined.items():
        (x0, y0), (x1, y1) = (
            np.int32(room(*np.add(each, side)) * size)
            for each, side in ((first, -0.4), (second, 0.4))
        )
        rooms = cv2.connectedComponents(np.uint8(~walls[y0:y1, x0:x1]), connectivity=4)[1]
        (ax, ay), (bx, by) = (np.int32(room(*each) * size) - (x0, y0) for each in (first, second))
        wrong += (rooms[ay, ax] == rooms[by, bx] != 0) != door
    return int(wrong)


def save(path, picture):
    # On Windows, `imwrite` garbles an accent in the name.
    path.write_bytes(cv2.imencode(path.suffix, picture[..., ::-1])[1])
    return path
