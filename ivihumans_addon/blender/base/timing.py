"""The start of a gesture, a line or a stream: a frame, or seconds into the take."""

from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty

from ...core.take import Timeline
from .arguments import finite, plain_value
from .listing import Field
from .units import timeline


class Timed:
    """For a row with a `frame`. Seconds hold whatever the frame rate and first frame become."""

    start: FloatProperty(
        name="Start",
        description="How long after the first frame it starts",
        unit="TIME_ABSOLUTE",
        options=set(),
    )
    in_seconds: BoolProperty(options={"HIDDEN"})


def time_by_frame(row: Any, _context: Any) -> None:
    """The update of a row's `frame`."""
    row.in_seconds = False


def time_by_seconds(row: Any, seconds: float) -> None:
    row.start, row.in_seconds = seconds, True


def timing_of(row: Any, clock: "Timeline") -> str:
    """The property that tells the truth: the frame, until that no longer matches the seconds."""
    parted = row.in_seconds and abs(clock.frame(row.start) - row.frame) > 0.01
    return "start" if parted else "frame"


def frame_of(row: Any, clock: "Timeline") -> float:
    return clock.frame(start_of(row, clock))


def start_of(row: Any, clock: "Timeline") -> float:
    return row.start if timing_of(row, clock) == "start" else clock.time(row.frame)


def start_frame(description: str) -> Any:
    """Declares the `frame` of a `Timed` row."""
    return FloatProperty(
        name="Frame",
        description=description,
        precision=0,
        step=100,
        options=set(),
        update=time_by_frame,
    )


def _store_start(row: Any, start: float) -> None:
    seconds = float(finite(start, (), f"'{row.id_data.name}': start"))
    row.frame = type(row.frame)(timeline(bpy.context.scene).frame(seconds))
    time_by_seconds(row, seconds)


START = Field(lambda row: plain_value(start_of(row, timeline(bpy.context.scene))), _store_start)
