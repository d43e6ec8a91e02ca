"""Drawing the agents: at their markers, during a run, or at the current frame of the take."""

from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import bpy
import numpy as np

from ....core.actions.action import Action
from ....core.actions.low.sensed import rest_of
from ....core.actions.recorded_bodies import RecordedBodies, has_low
from ....core.arrays import Array
from ....core.geometry import turned
from ....core.motion.loops import reference_loops
from ....core.motion.low.stand_ins import stand_in
from ....core.motion.skeleton import REFERENCE_HEIGHT
from ....core.take import Take
from ....core.world.bodies import FEET_AHEAD, USUAL_SEAT, Posture
from ....core.world.crowd_roles import Role
from ...base.drawing import draw_label, draw_lines, ring, segments
from ...base.lifetimes import OPEN_FILE
from ...base.properties import settings_of
from ...base.units import heading_of, position_of, take_time, unit_scale
from ..agents.roster import FIRST_MEMBER, Cast, agent_objects, casts
from ..feature import features
from ..human.preview import previewed
from ..instances.records import baked_ids
from ..runs.run import Run, live_run
from ..runs.takes import readable_take
from .clutter import followed
from .ground import LIFT
from .places import arrow
from .stand_ins import draw_stand_ins

_MOST_NAMES = 40
_MOST_DETAILED = 300  # of those in view, the nearest

# The names of the last draw, and where they go: labels are drawn straight after it.
_labels: list[tuple[Array, str]] = OPEN_FILE.own([])
_recorded: "WeakKeyDictionary[Take, RecordedBodies | None]" = WeakKeyDictionary()


class Figures(NamedTuple):
    """A row for each agent of a run, a take or a marker, in metres."""

    names: Callable[[], list[str]]
    ids: Array
    posture: Array
    position: Array
    heading: Array
    height: Array
    yaw: Array
    phase: Array
    speed: Array
    low: Array | None = None  # a row of `low_poses`, or -1

    @property
    def present(self) -> Array:
        return np.flatnonzero(self.posture != Posture.ABSENT)


def _colours(ids: Array) -> Array:
    hue = (ids % 997 * 0.618)[:, None] + (0, 1 / 3, 2 / 3)
    return np.column_stack([0.72 + 0.28 * np.cos(2 * np.pi * hue), np.ones(len(ids))])


def _of_run(run: Run) -> Figures:
    bodies, agents = run.simulation.bodies, run.simulation.scenario.agents
    gait = bodies.phase, np.hypot(*bodies.velocity.T)
    columns = (bodies.position, bodies.heading, bodies.height, bodies.head[:, 0], *gait)
    figures = Figures(lambda: [each.name for each in agents], bodies.ids, bodies.posture, *columns)
    return _lowered(figures, run.simulation.situation.actions.appearance.low, run.simulation.time)


def _of_take(take: Take, time: float) -> Figures:
    tracks, times = take.tracks, np.array([time, time - 0.1])
    root = tracks.sample(tracks.root, times)
    heading, head, phase = (
        tracks.sample(track, times[:1])[0] for track in (tracks.heading, tracks.head, tracks.phase)
    )
    posture = tracks.posture[tracks.rows(times)[0]]
    gait = phase, np.hypot(*(root[0] - root[1]).T[:2]) / 0.1
    columns = (root[0] + tracks.origin, heading, np.array(take.heights), head[:, 0], *gait)
    figures = Figures(lambda: take.names, np.array(take.ids), posture, *columns)
    if take not in _recorded:
        _recorded[take] = RecordedBodies(take) if has_low(take) else None
    recorded = _recorded[take]
    return _lowered(figures, recorded.low_at(time) if recorded else [], time)


def _lowered(figures: Figures, actions: list[Action], time: float) -> Figures:
    if not actions:
        return figures
    position, heading, yaw = figures.position.copy(), figures.heading.copy(), figures.yaw.copy()
    low = np.full(len(figures.ids), -1)
    for action in actions:
        agent, inside = action.agent, min(time - action.phases.perform, action.phases.end - time)
        low[agent], shift, turn = stand_in(rest_of(action), figures.height[agent], inside)
        position[agent] += turned(shift, heading[agent])
        heading[agent], yaw[agent] = heading[agent] + turn, 0.0
    return figures._replace(position=position, heading=heading, yaw=yaw, low=low)


def _at_marker(cast: Cast, recorded: Array) -> Figures:
    """But for those that are `recorded`, or have yet to enter."""
    still, posture = np.zeros(len(cast.ids)), np.full(len(cast.ids), Posture.ON_FOOT)
    position, heights = cast.position.copy(), cast.heights
    if cast.points:
        sits = cast.points.role == Role.SITS
        posture[sits], turn = Posture.SEATED, cast.heading[sits]
        # Their vertices are on the seats, and a figure is placed by its feet.
        seats = np.column_stack(
            [-FEET_AHEAD * np.cos(turn), -FEET_AHEAD * np.sin(turn), USUAL_SEAT + 0 * turn]
        )
        position[sits] -= seats * heights[sits, None]
        posture[cast.points.enters > 0] = Posture.ABSENT
    posture[recorded] = Posture.ABSENT
    columns = (position, cast.heading, heights, still, still, still)
    return Figures(lambda: cast.names, cast.ids, posture, *columns)


def _now(scene: bpy.types.Scene) -> list[Figures]:
    """The recorded or running ones first, if there are any."""
    if run := live_run():
        return [_of_run(run)]
    take = readable_take(scene)
    present = casts(scene)
    groups, known = [], np.zeros(1, np.int64)
    if take:
        groups.append(_of_take(take, take_time(scene, take)))
        ids, current = groups[0].ids, [cast.ids[0] for cast in present if _is_as_recorded(cast)]
        # A crowd that has since been laid out again shows as it now is.
        kept = (ids < FIRST_MEMBER) | np.isin(ids % FIRST_MEMBER, np.array(current) % FIRST_MEMBER)
        groups[0] = groups[0]._replace(posture=groups[0].posture * kept)
        known = np.sort(np.append(known, ids[kept]))
    for cast in present:
        recorded = known[np.searchsorted(known, cast.ids) % len(known)] == cast.ids
        if cast.source.visible_get() and not recorded.all():
            groups.append(_at_marker(cast, recorded))
    return groups


def _is_as_recorded(cast: Cast) -> bool:
    recorded = settings_of(cast.source).agent.recorded
    return cast.points is not None and len(cast.ids) > 0 and recorded in (0, cast.points.digest)


def _draw_bodies(context: bpy.types.Context, run: Run) -> Array:
    """Returns the ids of those that features draw in full."""
    return np.array(
        [id_ for each in features() for id_ in each.draw_bodies(context, run)], np.int64
    )


def draw(context: bpy.types.Context) -> None:
    scene, run = context.scene, live_run()
    shown, scale = settings_of(scene).overlays, unit_scale(scene)
    groups = _now(scene) if shown.agents or shown.paths else []
    _labels.clear()
    if shown.agents and groups:
        dressed = np.array([member.agent.id for member in previewed(context)], np.int64)
        bodied = _draw_bodies(context, run) if run else np.concatenate([dressed, baked_ids(scene)])
        draw_figures(context, groups, bodied, scale)
        _labels.extend(names_over(groups, scale))
    if shown.agents and not run:
        _draw_markers(scene, scale)
    if shown.paths and groups:
        _draw_paths(context, groups[0], scale)


def draw_figures(context: Any, groups: list[Figures], but: Array, scale: float) -> None:
    groups = [g._replace(low=np.full(len(g.ids), -1)) if g.low is None else g for g in groups]
    columns = [np.concatenate(column) for column in list(zip(*groups, strict=True))[1:]]
    shown = (columns[1] != Posture.ABSENT) & ~np.isin(columns[0], but)
    ids, posture, position, heading, height, yaw, phase, speed, low = (c[shown] for c in columns)
    pace = speed * np.sqrt(REFERENCE_HEIGHT / height) * (posture == Posture.ON_FOOT)
    rows = reference_loops().rows_at(pace, phase, posture == Posture.SEATED)
    pose = (heading, height / scale, yaw, np.where(low < 0, rows, low))
    figures = np.column_stack([position / scale, *pose, _colours(ids)[:, :3]])
    view = np.array(context.region_data.perspective_matrix)
    x, y, depth, w = view[:, :3] @ figures[:, :3].T + view[:, 3:]
    # A figure reaches about its height from its feet.
    slack = np.linalg.norm(view[:2, :3], axis=1).max() * figures[:, 4]
    in_view = np.flatnonzero(np.maximum(np.abs(x), np.abs(y)) < w + 1.5 * slack)
    in_view = in_view[np.argsort(depth[in_view])]
    for detailed, own in ((True, in_view[:_MOST_DETAILED]), (False, in_view[_MOST_DETAILED:])):
        draw_stand_ins(figures[own[low[own] < 0]], detailed)
        draw_stand_ins(figures[own[low[own] >= 0]], detailed, low=True)


def names_over(groups: list[Figures], scale: float) -> list[tuple[Array, str]]:
    """Of single agents, while they are few enough to read."""
    single = [group.present[group.ids[group.present] < FIRST_MEMBER] for group in groups]
    found = []
    for group, rows in zip(groups, single, strict=True):
        if len(rows) and sum(map(len, single)) <= _MOST_NAMES:
            names, over_head = group.names(), group.position[rows].copy()
            over_head[:, 2] += group.height[rows] + 0.05
            found += zip(over_head / scale, (names[row] for row in rows), strict=True)
    return found


def _draw_markers(scene: bpy.types.Scene, scale: float) -> None:
    lines = [np.empty((0, 3))]
    for obj in agent_objects(scene):
        if obj.visible_get() and settings_of(obj).kind == "AGENT":
            position = position_of(obj, scale) + 3 * LIFT
            lines.append(segments(ring(position, 0.28, 20)).reshape(-1, 3))
            lines.append(arrow(position, heading_of(obj), 0.6))
    draw_lines(np.concatenate(lines) / scale, (1, 1, 1, 0.8), 1.5)


def _draw_paths(context: bpy.types.Context, figures: Figures, scale: float) -> None:
    scene, run, take = context.scene, live_run(), readable_take(context.scene)
    agents = followed(context, figures.present, figures.ids, figures.position).tolist()
    if run:
        ways = [run.simulation.journeys.planned(agent) for agent in agents]
    elif take:
        row = int(take.tracks.rows(np.array(take_time(scene, take))))
        ways = [take.tracks.root[row : row + 720 : 3, i] + take.tracks.origin for i in agents]
    else:
        return
    if ways:
        pairs = [segments(way + 3 * LIFT).reshape(-1, 3) for way in ways]
        colours = np.repeat(_colours(figures.ids[agents]), list(map(len, pairs)), axis=0)
        draw_lines(np.concatenate(pairs) / scale, colours, 2.5)


def draw_labels(_context: bpy.types.Context) -> None:
    for position, name in _labels:
        draw_label(position, name)
