"""Measure a take's densities, and export its trajectories."""

import os
from typing import Literal

import bpy
import numpy as np

from ....core.crowds import density
from ....core.crowds.trajectories import write_trajectories
from ....core.problems import AuthoringError
from ....core.take import Take
from ...base.arguments import check_ranges, finite
from ...base.drawing import redraw_viewports
from ...base.keywords import stores
from ...base.saving import writing_text
from ...base.units import take_timeline
from ...base.versions import claim
from ...pipeline.runs.takes import required_take
from .settings import MEASURES, SceneCrowds, crowd_settings


def _check_measure(measure: str) -> None:
    if measure not in (names := [item[0] for item in MEASURES]):
        raise AuthoringError(f"A measure is one of {', '.join(names)}, not {measure!r}.")


@stores(SceneCrowds)
def density_map(
    measure: Literal["NOW", "MEAN", "PEAK"] = "MEAN",
    frame: float | None = None,
    take: Take | None = None,
) -> density.DensityMap:
    """People for each square metre: the take's "MEAN" or "PEAK", or "NOW" at a frame.

    It has `.centres` in Blender units, a `.density` for each, and the `.cell`'s side in metres.
    """
    _check_measure(measure)
    take = take or required_take(bpy.context.scene)
    if measure == "NOW":
        at = (
            bpy.context.scene.frame_current_final if frame is None else finite(frame, (), "A frame")
        )
        row = int(
            take.tracks.rows(np.array(take_timeline(bpy.context.scene, take).time(float(at))))
        )
        moments = [density.standing_at(take.tracks, row)]
    else:
        moments = density.moments_of(take.tracks)
    found = density.density_map(moments, peak=measure == "PEAK")
    return found._replace(centres=found.centres / take.timeline.unit_scale)


@stores(SceneCrowds, up_to="hottest")
def show_density(
    measure: Literal["NOW", "MEAN", "PEAK"] | None = "MEAN", up_to: float = 0.0
) -> None:
    """Colour the ground in the viewport by a measure of `density_map`; None hides it."""
    _check_measure(measure or "MEAN")
    check_ranges(SceneCrowds, "The density map", hottest=up_to)
    claim(bpy.context.scene)
    stored = crowd_settings(bpy.context.scene)
    stored.show_density, stored.measure, stored.hottest = bool(measure), measure or "MEAN", up_to
    redraw_viewports()


def export_trajectories(path: str | os.PathLike[str], take: Take | None = None) -> int:
    """Write a take, by default the stored one, as text that PedPy opens. Returns the rows."""
    take = take or required_take(bpy.context.scene)
    with writing_text(path) as file:
        return write_trajectories(file, take)
