"""Drawing the agents: at their markers, during a run, or at the current frame of the take."""

from contextlib import suppress
from typing import NamedTuple

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.problems import AuthoringError
from ...core.take import Take
from ...core.world.bodies import Posture
from ..agents import agent_objects, members
from ..bake import is_baked
from ..drawing import Drawable, draw_label, draw_lines, ring, segments
from ..human.preview import previewed
from ..properties import settings_of
from ..run import Run, live_run
from ..takes import stored_take
from ..units import heading_of, position_of, unit_scale
from .ground import LIFT
from .mannequin import mannequins
from .places import arrow

_MOST_PATHS = 200
_MOST_NAMES = 40


class _Figures(NamedTuple):
    """Those who are present, in metres."""

    index: Array  # among all the agents of the run, the take or the scene
    ids: Array
    names: list[str]
    position: Array
    heading: Array
    height: Array
    yaw: Array
    stride: Array


def _colours(ids: Array) -> Array:
    hue = (ids % 997 * 0.618)[:, None] + (0, 1 / 3, 2 / 3)
    return np.column_stack([0.72 + 0.28 * np.cos(2 * np.pi * hue), np.ones(len(ids))])


def _stride(phase: Array, speed: Array, posture: Array) -> Array:
    return np.sin(2 * np.pi * phase) * np.minimum(speed, 1) * (posture == Posture.ON_FOOT)


def _present(posture: Array, ids: Array, names: list[str], *columns: Array) -> _Figures:
    index = np.flatnonzero(posture != Posture.ABSENT)
    return _Figures(index, ids[index], [names[i] for i in index], *(c[index] for c in columns))


def _of_run(run: Run) -> _Figures:
    bodies, names = run.simulation.bodies, [a.name for a in run.simulation.scenario.agents]
    stride = _stride(bodies.phase, np.hypot(*bodies.velocity.T), bodies.posture)
    columns = (bodies.position, bodies.heading, bodies.height, bodies.head[:, 0], stride)
    return _present(bodies.posture, bodies.ids, names, *columns)


def _of_take(take: Take, time: float) -> _Figures:
    tracks, times = take.tracks, np.array([time, time - 0.1])
    root, heading, head, phase = (
        tracks.sample(track, times)
        for track in (tracks.root, tracks.heading, tracks.head, tracks.phase)
    )
    posture = tracks.posture[tracks.rows(times)[0]]
    stride = _stride(phase[0], np.linalg.norm(root[0] - root[1], axis=1) / 0.1, posture)
    columns = (root[0] + tracks.origin, heading[0], np.array(take.heights), head[0, :, 0], stride)
    return _present(posture, np.array(take.ids), take.names, *columns)


def _at_markers(scene: bpy.types.Scene, but: set[int]) -> _Figures:
    agents = [m.agent for m in members(scene) if m.agent.id not in but and m.source.visible_get()]
    ids, still = np.array([agent.id for agent in agents], np.int64), np.zeros(len(agents))
    position = np.reshape([agent.position for agent in agents], (-1, 3))
    heading, height = np.reshape([(agent.heading, agent.height) for agent in agents], (-1, 2)).T
    return _present(
        still + 1, ids, [a.name for a in agents], position, heading, height, still, still
    )


def _take(scene: bpy.types.Scene) -> Take | None:
    # The Simulate panel reports a damaged one.
    with suppress(AuthoringError):
        return stored_take(scene)
    return None


def _now(scene: bpy.types.Scene) -> list[_Figures]:
    """The recorded or running ones first, if there are any."""
    if run := live_run():
        return [_of_run(run)]
    if take := _take(scene):
        time = take.timeline.time(scene.frame_current_final)
        return [_of_take(take, time), _at_markers(scene, set(take.ids))]
    return [_at_markers(scene, set())]


def draw(context: bpy.types.Context) -> None:
    scene, run = context.scene, live_run()
    shown, scale, groups = settings_of(scene).overlays, unit_scale(scene), _now(scene)
    dressed = {member.agent.id for member in previewed(context)}
    for group in groups if shown.agents else ():
        ids = enumerate(group.ids.tolist())
        rows = [row for row, id_ in ids if run or not (id_ in dressed or is_baked(scene, id_))]
        position, heading, height, yaw, stride = (column[rows] for column in group[3:])
        tints = _colours(group.ids[rows])
        corners, colours = mannequins(position, heading, height, yaw, stride, tints)
        Drawable(corners / scale, colours).draw(solid=True)
    if shown.agents and not run:
        _draw_markers(scene, scale)
    if shown.paths:
        _draw_paths(scene, groups[0], scale)


def _draw_markers(scene: bpy.types.Scene, scale: float) -> None:
    lines = [np.empty((0, 3))]
    for obj in agent_objects(scene):
        if obj.visible_get() and settings_of(obj).kind == "AGENT":
            position = position_of(obj, scale) + 3 * LIFT
            lines.append(segments(ring(position, 0.28, 20)).reshape(-1, 3))
            lines.append(arrow(position, heading_of(obj), 0.6))
    draw_lines(np.concatenate(lines) / scale, (1, 1, 1, 0.8), 1.5)


def _draw_paths(scene: bpy.types.Scene, figures: _Figures, scale: float) -> None:
    run, take, agents = live_run(), _take(scene), figures.index[:_MOST_PATHS].tolist()
    if run:
        ways = [run.simulation.journeys.planned(agent) for agent in agents]
    elif take:
        row = int(take.tracks.rows(np.array(take.timeline.time(scene.frame_current_final))))
        ways = [take.tracks.root[row : row + 720 : 3, i] + take.tracks.origin for i in agents]
    else:
        return
    if ways:
        pairs = [segments(way + 3 * LIFT).reshape(-1, 3) for way in ways]
        colours = np.repeat(_colours(figures.ids[: len(ways)]), list(map(len, pairs)), axis=0)
        draw_lines(np.concatenate(pairs) / scale, colours, 2.5)


def draw_labels(context: bpy.types.Context) -> None:
    scene, scale = context.scene, unit_scale(context.scene)
    for group in _now(scene) if settings_of(scene).overlays.agents else ():
        for row in range(len(group.names) if len(group.names) <= _MOST_NAMES else 0):
            over_head = group.position[row] + np.array([0, 0, group.height[row] + 0.05])
            draw_label(over_head / scale, group.names[row])
