"""Finds words and the + icon in a screenshot, so that a story can click what an author would."""

import blf
import bpy
import gpu
import numpy as np
from mathutils import Matrix

_LIKENESS = 0.86  # the least correlation that counts as a match
_MARGIN = 5  # blank pixels to each side, which keep a word from matching inside a longer one


def lettering(text):
    """The text in the interface's font, as (y, x) from 0 to 1."""
    size = bpy.context.preferences.ui_styles[0].widget.points
    blf.size(0, size * bpy.context.preferences.system.ui_scale)
    width, height = int(blf.dimensions(0, text)[0]) + 2 * _MARGIN, 14
    sheet = gpu.types.GPUOffScreen(width, height)
    with sheet.bind(), gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        frame = gpu.state.active_framebuffer_get()
        frame.clear(color=(0, 0, 0, 1))
        gpu.matrix.load_identity()
        scale = Matrix.Diagonal((2 / width, 2 / height, 1, 1))
        gpu.matrix.load_projection_matrix(Matrix.Translation((-1, -1, 0)) @ scale)
        blf.color(0, 1, 1, 1, 1)
        blf.position(0, _MARGIN, 3, 0)
        blf.draw(0, text)
        colours = frame.read_color(0, 0, width, height, 4, 0, "FLOAT").to_list()
    sheet.free()
    return np.array(colours)[..., 0]


def plus_icon():
    icon = np.zeros((16, 16))
    icon[7:9, 3:13] = icon[3:13, 7:9] = 1
    return icon


def likeness(picture, pattern):
    """Their normalised correlation, for each place of the pattern's lower left corner."""
    rows, columns = np.subtract(picture.shape, pattern.shape) + 1

    def slide(values, weights):
        spectrum = np.fft.rfft2(values) * np.fft.rfft2(weights, values.shape).conj()
        return np.fft.irfft2(spectrum, values.shape)[:rows, :columns]

    pattern, flat = pattern - pattern.mean(), np.ones(pattern.shape)
    spread = slide(picture**2, flat) - slide(picture, flat) ** 2 / pattern.size
    return slide(picture, pattern) / np.sqrt(np.maximum(spread, 1e-2) * (pattern**2).sum())


def places_of(pixels, text):
    """The middle (x, y) of each place where the text stands, from the top. "+" is the icon."""
    pattern = plus_icon() if text == "+" else lettering(text)
    scores, found = likeness(pixels.mean(axis=2, dtype=float), pattern), []
    height, width = pattern.shape
    while (best := scores.max()) > _LIKENESS:
        y, x = np.argwhere(scores == best)[0]
        found.append((int(x + width // 2), int(y + height // 2)))
        scores[max(y - 5, 0) : y + 6, max(x - 5, 0) : x + 6] = 0
    return sorted(found, key=lambda place: -place[1])
