"""`Style`: one person's way of moving, and what their age, build, mood and load do to it."""

# ruff: noqa: C408

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from ..random_streams import random_stream
from .pose import Each

ADULT = 35.0  # years


class Mood(IntEnum):
    """The numbers are stored in .blend files."""

    NEUTRAL = 0
    CHEERFUL = 1
    CONFIDENT = 2
    RELAXED = 3
    TIRED = 4
    SAD = 5
    NERVOUS = 6
    ANGRY = 7
    MIXED = 8  # each person draws one of the others


@dataclass(frozen=True)
class Style:
    """Factors on an average adult, unless stated."""

    arm_swing: Each = 1.0
    sway: Each = 1.0
    twist: Each = 1.0  # of the shoulders against the hips
    spring: Each = 1.0  # how far the feet roll and lift, and so how far the body bobs
    tempo: Each = 1.0  # quicker steps are shorter. See `gear_of`
    stance: Each = 1.0  # how far apart the feet are
    toe_out: Each = 0.1  # radians
    crouch: Each = 0.0  # radians by which the knees stay bent
    lean: Each = 0.0  # radians of the whole trunk, forwards
    stoop: Each = 0.0  # radians of the upper back
    droop: Each = 0.0  # radians by which the head hangs
    shrug: Each = 0.0  # radians by which the collar bones rise
    hunch: Each = 0.0  # and come forwards
    spread: Each = 0.0  # radians by which the arms stand out
    elbow: Each = 0.25  # radians of bend in a hanging arm
    fists: Each = 0.0  # 0 to 1
    lopsided: Each = 0.0  # the share by which the left arm swings more, and the right less
    # What the above came from, for other motions to go by.
    age: Each = ADULT  # years
    build: Each = 0.0  # -1 slight to 1 heavy
    mood: Each = Mood.NEUTRAL  # never `MIXED`
    mood_strength: Each = 1.0
    load: Each = 0.0  # kilograms on the back. What the hands hold is in `Cue.mass`

    @classmethod
    def together(cls, styles: Sequence["Style"]) -> "Style":
        return cls(*np.array([list(vars(style).values()) for style in styles], float).T)

    def plus(self, share: float, **changes: float) -> "Style":
        return replace(self, **{n: getattr(self, n) + share * by for n, by in changes.items()})


# What each adds to a style, in full. These are set by eye: there are no captures of them to fit.
_OLD = dict(arm_swing=-0.4, twist=-0.5, spring=-0.45, stance=0.2, toe_out=0.06, crouch=0.25)
_OLD |= dict(tempo=0.17, lean=0.1, stoop=0.32, hunch=0.1, elbow=0.2)
_CHILD = dict(arm_swing=0.3, twist=0.2, spring=0.15, stance=0.1, lean=-0.02, spread=0.06)
_HEAVY = dict(sway=0.45, twist=-0.15, spring=-0.15, stance=0.25, toe_out=0.08, lean=-0.035)
_HEAVY |= dict(spread=0.05)
_TEN_KILOS = dict(arm_swing=-0.2, twist=-0.45, spring=-0.1, crouch=0.06, lean=0.16, hunch=0.07)
# fmt: off
_MOODS: dict[Mood, dict[str, float]] = {
    Mood.NEUTRAL: {},
    Mood.CHEERFUL: dict(arm_swing=0.55, sway=0.15, twist=0.4, spring=0.35, lean=-0.02, stoop=-0.08,
                        droop=-0.08, hunch=-0.05, spread=0.04, elbow=0.12),
    Mood.CONFIDENT: dict(arm_swing=0.2, twist=0.8, stance=0.2, toe_out=0.04, lean=-0.03,
                         stoop=-0.14, droop=-0.07, hunch=-0.14, spread=0.09, fists=0.25),
    Mood.RELAXED: dict(arm_swing=-0.15, sway=0.45, twist=0.3, spring=-0.1, toe_out=0.07, lean=-0.06,
                       stoop=0.04, shrug=-0.05, elbow=-0.1),
    Mood.TIRED: dict(arm_swing=-0.4, sway=0.55, spring=-0.45, stance=0.12, crouch=0.2, lean=0.09,
                     stoop=0.28, droop=0.2, shrug=-0.1, hunch=0.1, elbow=-0.12),
    Mood.SAD: dict(arm_swing=-0.6, sway=-0.1, twist=-0.5, spring=-0.35, crouch=0.06, lean=0.02,
                   stoop=0.36, droop=0.36, shrug=-0.08, hunch=0.2, elbow=-0.08),
    Mood.NERVOUS: dict(arm_swing=-0.6, sway=-0.35, twist=-0.5, spring=-0.15, stance=-0.1,
                       toe_out=-0.05, crouch=0.08, stoop=0.1, droop=0.08, shrug=0.17, hunch=0.16,
                       elbow=0.5, fists=0.45, tempo=0.13),
    Mood.ANGRY: dict(arm_swing=0.2, sway=-0.15, twist=0.6, spring=0.15, stance=0.15, crouch=0.1,
                     lean=0.12, stoop=0.07, droop=0.13, shrug=0.09, spread=0.12, elbow=0.25,
                     fists=0.95),
}
# fmt: on
_IN_A_STREET = (0.3, 0.17, 0.14, 0.2, 0.11, 0.03, 0.04, 0.01)  # the share of people in each mood


def style_of(
    agent_id: int,
    age: float = ADULT,
    build: float = 0.0,
    mood: Mood = Mood.NEUTRAL,
    strength: float = 1.0,
    load: float = 0.0,
) -> Style:
    """`strength` is the mood's."""
    random = random_stream(agent_id, "style")
    draw = random.uniform
    style = Style(
        arm_swing=draw(0.9, 1.45),
        sway=draw(0.75, 1.3),
        stance=draw(0.9, 1.12),
        toe_out=draw(0.05, 0.16),
        stoop=draw(-0.03, 0.07),
        elbow=draw(0.17, 0.32),
        lopsided=draw(-0.15, 0.15),
        twist=draw(0.75, 1.25),
        spring=draw(0.92, 1.08),
        lean=draw(-0.015, 0.015),
    )
    if mood == Mood.MIXED:
        mood, strength = Mood(random.choice(len(_MOODS), p=_IN_A_STREET)), strength * draw(0.4, 1)
    style = (
        style.plus(float(np.interp(age, (55, 85), (0, 1))), **_OLD)
        .plus(float(np.interp(age, (5, 14), (1, 0))), **_CHILD)
        .plus(max(build, 0.3 * build), **_HEAVY)
        .plus(min(load / 10, 2.0), **_TEN_KILOS)
        .plus(strength, **_MOODS[mood])
    )
    least = {"arm_swing": 0.1, "sway": 0.3, "twist": 0.1, "spring": 0.35, "elbow": 0.05}
    kept = {name: max(getattr(style, name), low) for name, low in least.items()}
    return replace(
        style, **kept, age=age, build=build, mood=mood, mood_strength=strength, load=load
    )
