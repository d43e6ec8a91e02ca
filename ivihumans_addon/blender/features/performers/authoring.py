"""Giving an agent a stream to play, and an expression while it runs."""

import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import bpy

from ....core.motion.live.bvh import read_bvh
from ....core.motion.live.capture import Capture, capture_of
from ....core.motion.skeleton import Part
from ....core.net.faces.codecs import Expression, expression_named
from ....core.net.faces.named import LONGEST_EXPRESSION
from ....core.performers.director import Emote
from ....core.performers.puppets import parts_named
from ....core.problems import AuthoringError
from ...base.keywords import stores
from ...base.lifetimes import OPEN_FILE
from ...base.listing import Field, Row, RowListing, store_settings
from ...base.properties import settings_of
from ...base.relative_paths import file_at
from ...base.timing import frame_of, time_by_seconds
from ...base.units import timeline
from ...pipeline.agents.roster import members
from ...pipeline.runs.run import live_run
from .settings import StoredStream, performer_settings


def _require_agent(obj: bpy.types.Object) -> str:
    if not isinstance(obj, bpy.types.Object) or settings_of(obj).kind != "AGENT":
        raise AuthoringError(f"{getattr(obj, 'name', obj)!r} is not a single agent. Choose one.")
    return settings_of(obj).title


def capture_in(file: str, agent: bpy.types.Object) -> Capture:
    """Read once, until the file changes."""
    path = file_at(file, agent)
    try:
        exists = os.path.isfile(path)  # noqa: PTH113, since Path's raises for too long a name
        return _read(path, exists and (path.stat().st_mtime_ns, path.stat().st_size))
    except AuthoringError as error:
        raise AuthoringError(f"Agent '{settings_of(agent).title}': {error}") from error


@OPEN_FILE.own
@lru_cache(maxsize=8)
def _read(path: Path, _version: object) -> Capture:
    return capture_of(read_bvh(path))


@stores(StoredStream, path="file")
def add_stream(
    agent: bpy.types.Object,
    path: str | os.PathLike[str],
    frame: int | None = None,
    *,
    parts: Iterable[str] | None = None,
    loop: bool = False,
    weight: float = 1.0,
    message: Literal["FLOATS", "SHORTS", "BYTES", "TRANSFORMS", "EFFECTORS", "STATE"] = "FLOATS",
) -> Row:
    """Have an agent play a BVH file during each run, from `frame` or else the scene's first."""
    _require_agent(agent)
    values = {"path": path, "frame": frame, "parts": parts}
    values |= {"loop": loop, "weight": weight, "message": message}
    return streams.append(performer_settings(agent), "streams", values)


def _store_path(stream: Any, path: str | os.PathLike[str]) -> None:
    capture_in(stated := os.fspath(path), stream.id_data)
    stream.file = stated if stated.startswith("//") else str(Path(stated).absolute())


def _store_frame(stream: Any, frame: int | None) -> None:
    first = bpy.context.scene.frame_start if frame is None else frame
    store_settings(stream, {"frame": first}, "Stream of")
    if frame is None:
        time_by_seconds(stream, 0.0)


def _store_parts(stream: Any, parts: Iterable[str] | None) -> None:
    stream.parts = {part.name for part in (Part if parts is None else parts_named(parts))}


def _streams(agent: bpy.types.Object) -> Any:
    """An agent's streams."""
    _require_agent(agent)
    return performer_settings(agent).streams


streams = RowListing(
    find=_streams,
    noun="stream",
    add=add_stream,
    but=("agent",),
    fields={
        "path": Field(lambda row: row.file, _store_path),
        "frame": Field(lambda row: round(frame_of(row, timeline(bpy.context.scene))), _store_frame),
        "parts": Field(lambda row: row.parts, _store_parts),
    },
    active="active_stream",
)


def show_expression(agent: bpy.types.Object, expression: str, seconds: float = 2.0) -> None:
    """Show an `expression`, such as "SMILE" or ":)", in the live run. 0 `seconds` holds it."""
    name, run = _require_agent(agent), live_run()
    if run is None:
        raise AuthoringError("An expression is performed during a run. Start a simulation first.")
    if not (isinstance(seconds, int | float) and 0 <= seconds <= LONGEST_EXPRESSION):
        raise AuthoringError(f"An expression lasts from 0 to {LONGEST_EXPRESSION:g} seconds.")
    ids = {each.agent.id for each in members(bpy.context.scene) if each.source == agent}
    rows = [row for row, each in enumerate(run.simulation.scenario.agents) if each.id in ids]
    if not rows:
        raise AuthoringError(f"Agent '{name}' is not in this run. Start the simulation again.")
    run.send(Emote(rows[0], Expression(expression_named(expression), seconds=seconds)))
