"""What makes one person's way of moving their own."""

from dataclasses import dataclass

import numpy as np

from ..random_streams import random_stream


@dataclass(frozen=True)
class Style:
    """Factors on an average adult, unless stated."""

    cadence: float = 1.0
    arm_swing: float = 1.0
    sway: float = 1.0
    stance: float = 1.0  # how far apart the feet are
    toe_out: float = 0.1  # radians
    stoop: float = 0.0  # radians of the upper back
    elbow: float = 0.25  # radians of bend in a hanging arm
    lopsided: float = 0.0  # the share by which the left arm swings more, and the right less
    footed: float = 0.0  # -1 to 1: which foot sets off, and how soon, so that crowds do not march


def style_of(agent_id: int, age: float = 35.0) -> Style:
    draw = random_stream(agent_id, "style").uniform
    old = float(np.clip((age - 55) / 30, 0, 1))
    return Style(
        cadence=draw(0.97, 1.03),
        arm_swing=draw(0.7, 1.25) * (1 - 0.4 * old),
        sway=draw(0.75, 1.3),
        stance=draw(0.9, 1.12) + 0.15 * old,
        toe_out=draw(0.05, 0.16),
        stoop=draw(-0.03, 0.07) + 0.22 * old,
        elbow=draw(0.17, 0.32) + 0.12 * old,
        lopsided=draw(-0.15, 0.15),
        footed=draw(-1, 1),
    )
