"""The calls that simulate, and that give the stored take."""

from collections.abc import Callable

import bpy

from ....core.take import Take
from ...base.arguments import check_ranges
from ...base.properties import settings_of
from ...base.properties.scenes import SceneSettings
from ...base.versions import claim
from . import run, takes


def set_pre_roll(seconds: float) -> None:
    """Simulate this long before the first frame, so that it opens in mid-activity."""
    check_ranges(SceneSettings, "The scene", pre_roll=seconds)
    claim(bpy.context.scene)
    settings_of(bpy.context.scene).pre_roll = seconds


def simulate(
    seconds: float | None = None,
    seed: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> Take:
    """Record a take and store it in the scene. By default, the scene's frames and its seed."""
    return run.simulate(bpy.context, seconds, seed, progress)


def stored_take() -> Take | None:
    """The scene's active take, or None."""
    return takes.stored_take(bpy.context.scene)


def simulate_from(
    frame: float,
    seconds: float | None = None,
    seed: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> Take:
    """As `simulate`, but all before the frame stays as in the active take.

    `seconds` is the length of the whole new take.
    """
    return run.simulate(bpy.context, seconds, seed, progress, frame)
