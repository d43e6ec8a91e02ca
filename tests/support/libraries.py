"""Captures for motion libraries, made of the generated gait with arms that tell them from it."""

from functools import cache
from types import SimpleNamespace

import numpy as np
from captures import RATE, written_bvh
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.live.reference import REFERENCE, carried
from ivihumans.ivihumans_addon.core.motion.matching.analysis import analyse
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import LOWER_ARMS
from paces import walk

ELBOW = -1.2  # radians, which no generated walk has


@cache
def performance(speed, seconds=4):
    motion = animate(
        walk(seconds, speed, 0, 0.8), {0: Performer(1, REFERENCE)}, seconds * RATE, RATE
    )[0]
    motion.poses.angles[list(LOWER_ARMS), :, 0] = ELBOW
    return motion


def captured(speed, travels=True):
    motion = performance(speed)
    travel = np.column_stack([motion.root[:, :2] * travels, motion.yaw])
    return carried(motion.poses, travel)


def analysed(poses, use="AUTO", rate=RATE):
    return analyse("Take", SimpleNamespace(physique=REFERENCE, bones={}), poses, rate, use)


def write_captures(folder, **speeds):
    folder.mkdir(parents=True, exist_ok=True)
    for name, speed in speeds.items():
        (folder / f"{name}.bvh").write_text(written_bvh(captured(speed)))
    return folder
