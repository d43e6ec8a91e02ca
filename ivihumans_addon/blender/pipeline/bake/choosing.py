"""Choose who is baked, and which of them get rigs."""

from collections.abc import Collection, Iterable
from typing import Any

import bpy
import numpy as np

from ....core.actions.posing import cues_of
from ....core.actions.recorded_bodies import has_low
from ....core.arrays import Array
from ....core.motion.live.performance import performed_agents
from ....core.problems import AuthoringError
from ....core.take import Take, Timeline
from ....core.world.aids import aided
from ....core.world.bodies import Posture
from ...base.properties import settings_of
from ..agents.roster import Member, members
from ..cast.cues import pairs_in, props_in
from ..instances.records import crowds_asleep
from ..instances.settings import Edit, edits_of, instance_settings
from ..scenery.camera import read_shot
from .find_bake import with_work

MOST_RIGS = 500
MOST_RIG_SECONDS = 30_000
MOST_SINGLES = 100  # more single agents than this are a crowd
_LOOKS_A_SECOND = 4
_REACH = 0.8  # metres from someone's chest within which some of them may be in the picture

Columns = dict[int, Member]  # by column of the take


def choose(
    scene: bpy.types.Scene,
    take: Take,
    agents: Iterable[Any] | None,
    ids: Collection[int] | None,
    notes: list[str],
) -> tuple[Columns, Columns, set[int]]:
    """The agents still in the scene, those to bake, and the columns of those who need rigs."""
    columns = {id_: column for column, id_ in enumerate(take.ids)}
    present = members(scene)
    everyone = {columns[m.agent.id]: m for m in present if m.agent.id in columns}
    sources = {member.source for member in present}
    wanted = sources if agents is None else set(agents)
    for stranger in wanted - sources:
        raise AuthoringError(f"{getattr(stranger, 'name', stranger)!r} is not an agent here.")
    for name in sorted(obj.name for obj in wanted - {m.source for m in everyone.values()}):
        notes.append(f"Agent '{name}' is not in the take. Simulate again to include it.")

    handled: dict[int, set[Any]] = {}
    for column, prop in (*props_in(scene, take), *pairs_in(take)):
        if column in everyone:
            handled[column] = handled.get(column, set()) | {prop}
    chosen = {
        column
        for column, member in everyone.items()
        if (member.source in wanted if ids is None else member.agent.id in ids)
    }
    # A thing's keys come from all who handle it, so they are baked together, as are partners.
    while more := {
        other
        for things in [set().union(*(handled[column] for column in chosen & handled.keys()))]
        for other in handled.keys() - chosen
        if handled[other] & things
    }:
        chosen |= more
    if not chosen:
        raise AuthoringError(" ".join(notes[:1]) or "There is no agent to bake. Add one.")
    needing_rigs = handled.keys() | performed_agents(take.records) | set(aided(take.records))
    return everyone, {c: m for c, m in everyone.items() if c in chosen}, needing_rigs


def divide(
    context: Any, take: Take, timeline: Timeline, chosen: Columns, handlers: set[int], method: str
) -> tuple[Columns, Columns]:
    """Those who get rigs, and those who go in the crowd bake.

    The promoted are in both, and the hidden in the second, so that either is quickly undone.
    """
    edits = edits_of(context.scene)
    edit = {column: edits.get(member.agent.id, Edit()) for column, member in chosen.items()}
    most = min(MOST_RIGS, int(MOST_RIG_SECONDS / max(take.seconds, 1)))
    promoted = {column for column in chosen if edit[column].promoted}
    shown = {column: member for column, member in chosen.items() if not edit[column].hidden}
    if method == "AUTO":
        own = _deserving(context, take, timeline, shown, handlers, promoted, most)
        others = {shown[column].agent.id: column for column in shown.keys() - own - promoted}
        kept = sorted(others[id_] for id_ in with_work(context.scene, set(others)))
        own |= set(kept[: max(most - len(own | promoted), 0)])
        if own == shown.keys():  # no crowd bake is made for the hidden alone
            own = set(chosen)
    else:
        own = set(chosen) if method == "RIGS" else set()
    rigged = {c: member for c, member in shown.items() if c in own or c in promoted}
    if len(rigged) > most:
        raise AuthoringError(
            f"{len(rigged)} agents are too many to bake as armatures for {take.seconds:g} s; "
            f"{most} would fit. Set the method to Auto, or select some and use Bake Selected."
        )
    return rigged, {column: member for column, member in chosen.items() if column not in own}


def _deserving(
    context: Any,
    take: Take,
    timeline: Timeline,
    chosen: Columns,
    handlers: set[int],
    promoted: set[int],
    most: int,
) -> set[int]:
    settings = instance_settings(context.scene)
    kinds = {source: settings_of(source).kind for source in {m.source for m in chosen.values()}}
    singles = {column for column, member in chosen.items() if kinds[member.source] == "AGENT"}
    needed = (singles if len(singles) <= MOST_SINGLES else set()) | (handlers & chosen.keys())
    by_right = sorted(needed, key=lambda column: (column not in singles, column))
    by_right += _ducking(context, take, timeline, chosen.keys() - needed)[:MOST_SINGLES]
    needed = set(by_right[: max(most - len(promoted), 0)])
    room = min(settings.most_rigs, max(most - len(needed | promoted), 0))
    if len(chosen.keys() - needed) <= room:
        return set(chosen)
    others = np.array(sorted(chosen.keys() - needed - promoted), np.int64)
    nearest = _nearest_in_shot(context, take, timeline, others)
    order = np.argsort(nearest, kind="stable")[:room]
    return needed | set(others[order[nearest[order] < settings.rig_distance]].tolist())


def _ducking(context: Any, take: Take, timeline: Timeline, columns: set[int]) -> list[int]:
    """Those who duck or get down, as no instance can in full. The nearest in shot come first."""
    names = {event.agent for event in take.events if event.kind == "ducked"}
    if has_low(take):
        names |= {take.names[each.agent] for each in cues_of(take) if each.cue.gesture.low}
    if not (found := sorted(column for column in columns if take.names[column] in names)):
        return []
    nearest = _nearest_in_shot(context, take, timeline, np.array(found, np.int64))
    return [found[index] for index in np.argsort(nearest, kind="stable")]


def _nearest_in_shot(context: Any, take: Take, timeline: Timeline, columns: Array) -> Array:
    """(n,) the least metres from the camera at which each is in its picture."""
    tracks, edits, nearest = take.tracks, edits_of(context.scene), np.full(len(columns), np.inf)
    delay = (timeline.frame_start - context.scene.frame_start) / timeline.fps
    with crowds_asleep(context.scene):
        shot = read_shot(context, max(take.seconds + delay, 0))
    if shot is None:
        return nearest
    lift = np.outer(np.array(take.heights)[columns], (0, 0, 0.6)) + tracks.origin
    lift += np.reshape([edits.get(take.ids[column], Edit()).offset for column in columns], (-1, 3))
    for time in np.arange(0, take.seconds, 1 / _LOOKS_A_SECOND):
        row, view = int(tracks.rows(time)), shot.row(time + delay)
        chests, planes = tracks.root[row, columns] + lift, shot.planes[view]
        shown = (chests @ planes[:, :3].T + planes[:, 3] > -_REACH).all(axis=1)
        shown &= tracks.posture[row, columns] != Posture.ABSENT
        far = np.linalg.norm(chests - shot.eyes[view], axis=1)
        nearest = np.where(shown, np.minimum(nearest, far), nearest)
    return nearest
