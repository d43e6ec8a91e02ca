"""Agents in the level of a real photo, judged against the photo's own ink as OpenCV finds it."""

import bpy
import cv2
import numpy as np
from ivihumans import api

_SIDE = 1600


def explore(photo, seconds, people=16):
    """Returns the steps that touch ink, the share of the board's 2 m squares that were walked in,
    and the share of the ink that is wall."""
    api.import_board(photo, people=people, pens=False)
    take, tinted = api.simulate(seconds), np.ptp(api.preview_board(), axis=2) > 50
    grey = cv2.imread(str(photo), cv2.IMREAD_GRAYSCALE)
    corners = np.reshape(bpy.context.scene.ivihumans_sketch.corners, (4, 2)) * grey.shape[::-1]
    square = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]]) * _SIDE
    matrix = cv2.getPerspectiveTransform(np.float32(corners), square)
    board = cv2.warpPerspective(cv2.blur(grey, (3, 3)), matrix, (_SIDE, _SIDE))
    ink = cv2.morphologyEx(board, cv2.MORPH_BLACKHAT, np.ones((15, 15))) > 25
    ink |= board < 0.45 * np.median(board)
    _, labels, sizes, _ = cv2.connectedComponentsWithStats(np.uint8(ink))
    ink &= sizes[:, cv2.CC_STAT_AREA][labels] > 300
    origin, far = api.board_point(0, 0)[:2], api.board_point(1, 1)[:2]
    walked = np.zeros(ink.shape, np.uint8)
    ways = (take.positions[..., :2].swapaxes(0, 1) - origin) / (far - origin)
    cv2.polylines(walked, list(np.ascontiguousarray(ways * _SIDE, np.int32)), False, 1)
    squares = np.unique(take.positions[..., :2].reshape(-1, 2) // 2, axis=0)
    walls = cv2.dilate(cv2.resize(np.uint8(tinted), ink.shape), np.ones((5, 5)))
    spread = 4 * len(squares) / np.abs(far - origin).prod()
    return int(walked[ink].sum()), float(spread), float(walls[ink].mean())
