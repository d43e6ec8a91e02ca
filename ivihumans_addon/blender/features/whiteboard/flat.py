"""Drawing in a region's pixels."""

from collections.abc import Sequence
from typing import Any

import blf
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ....core.arrays import Array
from ...base.drawing import Colour, draw_lines, draw_triangles, ring, segments, ui_scale

CORNER_NAMES = ("Top left", "Top right", "Bottom right", "Bottom left")
_LINEAR = np.linspace(0, 1, 256, dtype=np.float32) ** 2.2  # Blender encodes what is drawn as sRGB.
_QUAD = [0, 1, 2, 0, 2, 3]


def _lifted(points: Array) -> Array:
    return np.concatenate([points, np.zeros((*points.shape[:-1], 1))], axis=-1)


def fill(quad: Array, colour: Colour) -> None:
    draw_triangles(_lifted(quad[_QUAD]), colour, through=True)


def discs(rims: Array, colours: Colour) -> None:
    """(n, sides + 1, 2) closed convex rims, with a colour or one for each."""
    middles = np.broadcast_to(rims.mean(axis=1, keepdims=True), rims[:, 1:].shape)
    corners = np.stack([middles, rims[:, :-1], rims[:, 1:]], axis=2)
    each = np.broadcast_to(np.reshape(colours, (-1, 1, 1, 4)), (*corners.shape[:3], 4))
    draw_triangles(_lifted(corners), each.reshape(-1, 4), through=True)


def line(points: Array, colour: Colour) -> None:
    draw_lines(segments(_lifted(points)), colour, through=True)


def handle(point: Array, label: str, colour: Colour) -> None:
    line(ring((*point, 0), 9 * ui_scale())[:, :2], colour)
    for arm in 16 * ui_scale() * np.eye(2):
        line(np.array([point - arm, point + arm]), colour)
    write(np.add(point, 14 * ui_scale()), label, colour)


def write(at: Sequence[float] | Array, text: str, colour: Colour = (1, 1, 1, 1)) -> None:
    blf.size(0, 13 * ui_scale())
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, 6, 0, 0, 0, 1)
    blf.shadow_offset(0, 0, 0)
    blf.color(0, *colour)
    blf.position(0, at[0], at[1], 0)
    blf.draw(0, text)
    blf.disable(0, blf.SHADOW)


class Poster:
    """A picture, sent to the GPU when it is first drawn."""

    def __init__(self, picture: Array) -> None:
        self.picture, self._texture = picture, None

    def draw(self, quad: Array) -> None:
        """Over four corners, clockwise from its top left."""
        if self._texture is None:
            rows, columns, _ = self.picture.shape
            values = np.ones((rows, columns, 4), np.float32)
            values[..., :3] = _LINEAR[self.picture]
            kinds: Any = gpu.types
            buffer = kinds.Buffer("FLOAT", values.size, values.ravel())
            self._texture = kinds.GPUTexture((columns, rows), format="RGBA16F", data=buffer)
        shader = gpu.shader.from_builtin("IMAGE")
        places = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
        content: Any = {"pos": quad[_QUAD].astype(np.float32), "texCoord": places[_QUAD]}
        shader.bind()
        shader.uniform_sampler("image", self._texture)
        batch_for_shader(shader, "TRIS", content).draw(shader)
