"""The perspective transform between a board in a picture and a rectangle."""

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from ..problems import AuthoringError

# Corners always go clockwise from the top left.
UNIT_SQUARE = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])
_USUAL_FOCAL = 0.9  # of a picture's longer side: a phone's or a webcam's lens


def homography(source: Array, target: Array) -> Array:
    """The (3, 3) matrix that takes four points to four others, by Gaussian elimination."""
    rows = []
    for (x, y), (u, v) in zip(source.tolist(), target.tolist(), strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    return np.append(np.linalg.solve(rows, target.ravel()), 1.0).reshape(3, 3)


def mapped(points: Array, matrix: Array) -> Array:
    """(..., 2) points through a homography."""
    lifted = points @ matrix[:, :2].T + matrix[:, 2]
    return lifted[..., :2] / lifted[..., 2:]


def cross(first: Array, second: Array) -> Array:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def signed_area(outline: Array) -> Array:
    """Of (..., n, 2) polygons; positive where they go clockwise on a picture."""
    return cross(outline, np.roll(outline, -1, axis=-2)).sum(axis=-1) / 2


def require_convex(corners: Array, whose: str = "The board's") -> None:
    """`corners` are in shares of the picture. Anticlockwise ones pass, and mirror it."""
    sides = np.roll(corners, -1, axis=0) - corners
    turns = cross(sides, np.roll(sides, -1, axis=0))
    if not ((turns > 1e-4).all() or (turns < -1e-4).all()):
        raise AuthoringError(
            f"{whose} corners are crossed, folded in or in a line. Drag them so that they go "
            "round: top left, top right, bottom right, bottom left."
        )


def true_aspect(corners: Array, size: Array) -> float:
    """Width over height of the rectangle that a camera saw at these corners of its picture.

    With the lens's centre at the origin, the homography's first two columns are the rectangle's
    sides. They are square to each other, which gives the focal length f:
    a.x b.x + a.y b.y + f² a.z b.z = 0. Seen nearly head on, that says little, and a usual lens
    counts for more.
    """
    across, down = homography(UNIT_SQUARE, (corners - size / 2) / size.max())[:, :2].T
    depth = across[2] * down[2]
    doubt = (0.005 * np.linalg.norm(across[:2]) * np.linalg.norm(down[:2])) ** 2
    squared = (doubt * _USUAL_FOCAL**2 - depth * (across[:2] @ down[:2])) / (doubt + depth**2)
    lens = np.array([1, 1, np.sqrt(np.clip(squared, 0.4**2, 3.0**2))])
    return float(np.linalg.norm(across * lens) / np.linalg.norm(down * lens))


def rectify(grey: Array, matrix: Array, shape: tuple[int, int]) -> Array:
    """(rows, columns) uint8, interpolated from where `matrix` takes each pixel in `grey`."""
    board = np.empty(shape, np.uint8)
    places = np.empty((2, shape[1]), np.uint32)
    _warp(grey.reshape(-1), grey.shape[1], matrix, board, places[0], places[1])
    return board


@lean_kernel
def _warp(
    source: Array, width: int, matrix: Array, board: Array, starts: Array, shares: Array
) -> None:
    """Each row takes three loops, so that all but the fetching can work on many pixels at once."""
    single, whole, index = np.float32, np.uint32, np.uint64
    last_x, last_y = single(width - 1.01), single(len(source) // width - 1.01)
    dx, dy, dw = single(matrix[0, 0]), single(matrix[1, 0]), single(matrix[2, 0])
    half, zero, steps = single(0.5), single(0), single(256)
    for row in range(len(board)):
        x0 = single(matrix[0, 0] / 2 + matrix[0, 1] * (row + 0.5) + matrix[0, 2])
        y0 = single(matrix[1, 0] / 2 + matrix[1, 1] * (row + 0.5) + matrix[1, 2])
        w0 = single(matrix[2, 0] / 2 + matrix[2, 1] * (row + 0.5) + matrix[2, 2])
        for column in range(len(starts)):
            along = single(np.int32(column))
            scale = single(1) / (w0 + dw * along)
            x = np.int32(min(max((x0 + dx * along) * scale - half, zero), last_x) * steps)
            y = np.int32(min(max((y0 + dy * along) * scale - half, zero), last_y) * steps)
            starts[column] = whole(y >> 8) * whole(width) + whole(x >> 8)
            shares[column] = (x & 255) | (y & 255) << 8
        for column in range(len(starts)):
            above = index(starts[column])
            below = above + index(width)
            starts[column] = (
                whole(source[above])
                | whole(source[above + index(1)]) << whole(8)
                | whole(source[below]) << whole(16)
                | whole(source[below + index(1)]) << whole(24)
            )
        line = board[row]
        for column in range(len(starts)):
            four, right, down = starts[column], shares[column] & 255, shares[column] >> 8
            # The upper and the lower pair are mixed in the two halves of one word.
            pairs = whole((four & 0xFF00FF) * (256 - right) + (four >> 8 & 0xFF00FF) * right)
            line[column] = (
                whole((pairs & 0xFFFF) * (256 - down) + (pairs >> 16) * down + 32768) >> 16
            )
