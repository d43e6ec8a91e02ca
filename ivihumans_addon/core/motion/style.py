"""`Style`: one person's way of moving."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..random_streams import random_stream
from .pose import Each


@dataclass(frozen=True)
class Style:
    """Factors on an average adult, unless stated."""

    arm_swing: Each = 1.0
    sway: Each = 1.0
    stance: Each = 1.0  # how far apart the feet are
    toe_out: Each = 0.1  # radians
    stoop: Each = 0.0  # radians of the upper back
    elbow: Each = 0.25  # radians of bend in a hanging arm
    lopsided: Each = 0.0  # the share by which the left arm swings more, and the right less

    @classmethod
    def together(cls, styles: Sequence["Style"]) -> "Style":
        return cls(*np.array([list(vars(style).values()) for style in styles]).T)


def style_of(agent_id: int, age: float = 35.0) -> Style:
    draw = random_stream(agent_id, "style").uniform
    draw()  # so that each id keeps the style that released versions give it
    old = float(np.clip((age - 55) / 30, 0, 1))
    return Style(
        arm_swing=draw(0.7, 1.25) * (1 - 0.4 * old),
        sway=draw(0.75, 1.3),
        stance=draw(0.9, 1.12) + 0.15 * old,
        toe_out=draw(0.05, 0.16),
        stoop=draw(-0.03, 0.07) + 0.22 * old,
        elbow=draw(0.17, 0.32) + 0.12 * old,
        lopsided=draw(-0.15, 0.15),
    )
