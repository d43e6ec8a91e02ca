"""A take's shown actions as cues for a bake, each with its clip and its prop."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import bpy

from ....core.actions.parameters import HAND
from ....core.actions.posing import ShownCue, cues_of, verb_of
from ....core.actions.smart_objects.moved_things import handled_objects
from ....core.actions.verb import Verb
from ....core.behaviour.gestures.timetable import AUTHOR
from ....core.cast.look import Carries
from ....core.motion.cues import Cue, Grip, holds_of
from ....core.take import Take, Timeline
from ...base.units import take_timeline
from ..agents.roster import Member, agent_objects
from ..gestures.rows import Listed, tagged_rows
from ..human.building import look_of


@dataclass(frozen=True, eq=False)
class ReadCue:
    cue: Cue
    clip: Any  # what holds its action and its rig, if it plays one
    prop: Any  # the object that it takes hold of, if any
    placed: bool  # the run has said where that object is held, and where it comes to rest
    handling: Any = None  # of the prop: see `handling.py`


class ActionClip(NamedTuple):
    """What a stored cue would hold, for a clip that an action plays."""

    action: Any
    rig: Any = None


def describe(agent_name: str, verb: Verb, time: float, timeline: Timeline, why: str) -> str:
    """A note of an action that could not be shown as it was asked for."""
    return f"Agent '{agent_name}', {verb.label} at frame {timeline.frame(time):.0f}: {why}."


def props_in(scene: bpy.types.Scene, take: Take) -> list[tuple[int, Any]]:
    """Each column of the take that takes hold of an object, with that object."""
    return [(column, read.prop) for column, read in _read(scene, take) if read.prop]


def pairs_in(take: Take) -> list[tuple[int, frozenset[int]]]:
    """Each column that touches another, with the two. A crowd's couples can do without."""
    return [
        (given.agent, frozenset((given.agent, given.cue.partner)))
        for given in cues_of(take)
        if given.cue.gesture.paired
        and not (given.cue.gesture.slight and given.action.by == "crowd")
    ]


def read_cues(
    scene: bpy.types.Scene, take: Take, cast: dict[int, Member]
) -> dict[int, list[ReadCue]]:
    """By column of a take that has been fitted. Points are from the origin of its tracks."""
    cues: dict[int, list[ReadCue]] = {column: [] for column in cast}
    for column, read in _read(scene, take):
        if column in cues:
            cues[column].append(read)
    cues = {c: _in_free_hand(own, cast[c], take.heights[c]) for c, own in cues.items()}
    return {column: _with_hand_to_give(own) for column, own in cues.items()}


def _read(scene: bpy.types.Scene, take: Take) -> list[tuple[int, ReadCue]]:
    rows, handled = tagged_rows(scene, take_timeline(scene, take)), handled_objects(take.records)
    people, found = set(agent_objects(scene)), []
    for given in cues_of(take):
        cue, row = given.cue, rows.get(given.action.tag)
        clip, prop = _clip(given, row), None
        if cue.gesture.grip in (Grip.TAKES, Grip.HOLDS):
            prop = row.target if row else None
            if not row and cue.gesture.grip == Grip.TAKES:
                prop = scene.objects.get(handled.get(given.prop, ""))
        if clip and row:  # Two rows may play one action as made for different rigs.
            cue = replace(cue, name=given.action.tag)
        if clip or not cue.gesture.plays_clip:
            prop = prop if prop and not prop.library and prop not in people else None
            found.append((given.agent, ReadCue(cue, clip, prop, given.action.by != AUTHOR)))
    return found


def _clip(given: ShownCue, row: Listed | None) -> Any:
    if not given.cue.gesture.plays_clip:
        return None
    action = bpy.data.actions.get(given.cue.name)
    return row.stored if row else action and ActionClip(action)


def _with_hand_to_give(cues: list[ReadCue]) -> list[ReadCue]:
    """What a run carries through a handshake goes in the left hand, from its taking."""
    given = [r.cue for r in cues if r.cue.side == 1 and r.cue.partner >= 0]
    given = [cue for cue in given if HAND in verb_of(cue).parameters]
    holds = holds_of([read.cue for read in cues]) if given else []
    for hold in (each for each in holds if each.cue.side == 1):
        during = [r for r in cues if r.cue.side == 1 and hold.start <= r.cue.middle <= hold.end]
        moved = [r for r in during if r.cue.gesture.grip or verb_of(r.cue).name == "EAT"]
        taken = any(h.cue.side == 0 and h.start < hold.end and hold.start < h.end for h in holds)
        if (
            not taken
            and all(r.placed for r in moved)
            and any(hold.start < c.end and c.start < hold.end for c in given)
        ):
            cues = [replace(r, cue=replace(r.cue, side=0)) if r in moved else r for r in cues]
    return cues


def _in_free_hand(cues: list[ReadCue], member: Member, height: float) -> list[ReadCue]:
    """A run does things with the right hand, in which some looks have a phone."""

    def handles(read: ReadCue) -> bool:
        gesture = read.cue.gesture
        uses_hand = (
            gesture.reaches or gesture.grip == Grip.RELEASES or verb_of(read.cue).name == "EAT"
        )
        return read.cue.side == 1 and uses_hand

    if not any(read.placed and handles(read) for read in cues) or member.character:
        return cues
    if look_of(member.source, member.agent.id, height).carries != Carries.PHONE:
        return cues
    result, in_left = [], False
    for read in sorted(cues, key=lambda each: each.cue.start):
        grip = read.cue.gesture.grip
        in_left = read.placed if handles(read) and grip == Grip.TAKES else in_left
        swaps = handles(read) and (in_left if grip == Grip.RELEASES else read.placed)
        result.append(replace(read, cue=replace(read.cue, side=0)) if swaps else read)
    return result
