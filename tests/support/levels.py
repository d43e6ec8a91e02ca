"""Small drawn levels, and ways to look at what became of them."""

import bpy
import cv2
import numpy as np
from mathutils.bvhtree import BVHTree

SIZE = (480, 320)
WIDTH = 18.0  # metres


def two_rooms(door=True, paper=(255, 255, 255), pen=(20, 20, 20)):
    """A wall down the middle, with a door near its top. The lower left corner is cut off."""
    picture = np.full((*SIZE[::-1], 3), paper, np.uint8)
    frame = np.array([[20, 20], [460, 20], [460, 300], [80, 300], [20, 240]])
    cv2.polylines(picture, [frame], True, pen, 4)
    cv2.line(picture, (240, 100 if door else 20), (240, 300), pen, 4)
    cv2.line(picture, (240, 20), (240, 50), pen, 4)
    return picture


def wall_tree(walls):
    """Of the walls as they are evaluated now, in the world."""
    mesh = walls.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    corners = [walls.matrix_world @ vertex.co for vertex in mesh.vertices]
    return BVHTree.FromPolygons(corners, [face.vertices[:] for face in mesh.polygons])


def walled(api, walls, *pixels):
    """Whether a wall stands at each of these pixels of `two_rooms`."""
    tree, points = wall_tree(walls), [api.board_point(*np.add(each, 0.5) / SIZE) for each in pixels]
    return [
        tree.ray_cast(np.add(point, (0, 0, 1e3)), (0, 0, -1))[0] is not None for point in points
    ]


def pixels_of(api, positions):
    """(..., 2) pixels of `two_rooms` for positions in the world."""
    origin = api.board_point(0, 0)
    sides = np.array([api.board_point(1, 0), api.board_point(0, 1)]) - origin
    return (positions - origin) @ np.linalg.pinv(sides) * SIZE
