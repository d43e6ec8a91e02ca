"""How far apart a baked mesh's lips are, against the phone timings of a recording."""

import re
from typing import NamedTuple

import bpy
import numpy as np
from footfalls import take_for
from ivihumans import api
from paces import walk

WITHIN = 0.08  # seconds
SHUT, OPEN = 0.001, 0.003  # metres between the lips
VOWELS = frozenset("aa ae ah ao aw ax ay eh er ey ih iy ow oy uh uw".split())  # noqa: SIM905


class Label(NamedTuple):
    start: float
    end: float
    phone: str


def labels_in(path):
    rows = re.findall(r"^(\d+) (\d+) \S*?-(\w+)\+", path.read_text(), re.MULTILINE)
    return [Label(int(start) / 1e7, int(end) / 1e7, phone) for start, end, phone in rows]


def bake_standing(agents, seconds):
    api.bake(take_for(agents, [walk(seconds, at=(0, 2 * n)) for n in range(len(agents))]))


def face_of(agent):
    """The mesh with the most vertices among those that have a jaw."""
    faces = [
        obj
        for obj in api.baked_rig(agent).children
        if obj.type == "MESH" and obj.data.shape_keys
        if "jawOpen" in obj.data.shape_keys.key_blocks
    ]
    return max(faces, key=lambda obj: len(obj.data.vertices))


def _points(block, scale):
    points = np.empty((len(block.data), 3), np.float32)
    block.data.foreach_get("co", points.ravel())
    return points * scale


def lip_gaps(face, seconds):
    """(frames,) seconds and metres. The lips are the nearest two points that the jaw parts."""
    scene, blocks = bpy.context.scene, face.data.shape_keys.key_blocks
    scale = face.matrix_world.median_scale
    rest = _points(blocks[0], scale)
    moves = np.array([_points(block, scale) - rest for block in blocks])
    jaw = moves[blocks.find("jawOpen")]
    drop = np.linalg.norm(jaw, axis=1)
    # Teeth are parted too, but do not pucker.
    pucker = np.linalg.norm(moves[blocks.find("mouthPucker")], axis=1)
    middle = np.flatnonzero((np.abs(rest[:, 0]) < 0.003) & (pucker > 0.3 * pucker.max()))
    lower, upper = (
        middle[side * (drop[middle] - 0.5 * drop[middle].max()) > 0] for side in (1, -1)
    )
    apart = np.linalg.norm(rest[lower][:, None] - rest[upper], axis=2)
    row, column = np.unravel_index(apart.argmin(), apart.shape)
    parting = moves[:, lower[row]] - moves[:, upper[column]]
    down = parting[blocks.find("jawOpen")] / np.linalg.norm(parting[blocks.find("jawOpen")])
    fps, gaps = scene.render.fps / scene.render.fps_base, []
    for frame in range(round(seconds * fps)):
        scene.frame_set(scene.frame_start + frame)
        gaps.append(np.array([block.value for block in blocks]) @ parting @ down)
    return np.arange(len(gaps)) / fps, np.array(gaps)


def agreement(labels, times, gaps):
    """For each silence, bilabial and vowel: whether the frames show it.

    A silence is shut throughout, but for 80 ms at each end. A bilabial is shut, and a vowel open,
    on some frame within 80 ms of its middle.
    """
    found = {"silences": [], "bilabials": [], "vowels": []}
    for start, end, phone in labels:
        near = gaps[np.abs(times - (start + end) / 2) <= WITHIN]
        if phone == "sil":
            inside = (times >= start + WITHIN * (start > 0)) & (times <= end - WITHIN)
            inside[np.abs(times - (start + end) / 2).argmin()] = True
            found["silences"].append(bool(gaps[inside].max() < SHUT))
        elif phone in ("p", "b", "m"):
            found["bilabials"].append(bool(near.min() < SHUT))
        elif phone in VOWELS:
            found["vowels"].append(bool(near.max() > OPEN))
    return found


def frames_right(labels, times, gaps):
    """With no tolerance: the share of frames in those phones that are shut or open as they ask."""
    right = []
    for start, end, phone in labels:
        inside = gaps[(times >= start) & (times < end)]
        if phone in VOWELS | {"sil", "p", "b", "m"}:
            right += list(inside > OPEN if phone in VOWELS else inside < OPEN)
    return float(np.mean(right))
