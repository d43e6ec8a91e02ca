"""Give each rig of a bake its idle poses, by its settings, its clothes and the set."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ....core.actions.posing import cues_of
from ....core.actions.smart_objects.moved_things import handled_objects, placed_at
from ....core.arrays import Array
from ....core.cast.look import Bottom, Carries, Look, Top
from ....core.geometry import level_distance
from ....core.motion.heights import solids_near
from ....core.motion.idle_episode import Bag
from ....core.motion.idling.habits import HABITS
from ....core.motion.idling.planning import plan_idling
from ....core.motion.loops import IDLES
from ....core.motion.performer import Performer
from ....core.take import Take
from ....core.world.overhead import Reach
from ....core.world.scenery import Scenery
from ....core.world.tracks import Tracks
from ..agents.roster import Member
from ..rigs.settings import bake_settings

_IN_THE_WAY = {
    Carries.BACKPACK: {"HANDS_BEHIND", "LEAN"},
    Carries.SHOULDER_BAG: {"HANDS_BEHIND", "HANDS_ON_HIPS", "POCKETS"},
    Carries.PHONE: {"PHONE", "CALL", "PHOTO"},
}


def _has_things_in_hand(rig: Any) -> bool:
    """Such as a sword or a tray."""
    bones = (
        rig.data.bones.get(obj.parent_bone) for obj in rig.children if obj.parent_type == "BONE"
    )
    names = (each.name.lower() for bone in bones if bone for each in (bone, *bone.parent_recursive))
    return any("hand" in name or "wrist" in name for name in names)


def allowed_poses(member: Member, look: Look | None) -> set[str]:
    """Those that it may take up unasked. `look` is None for the author's own character."""
    settings = bake_settings(member.source)
    allowed = set(settings.idle_poses) if settings.idle_life else set[str]()
    skirted = bool(look and (look.bottom == Bottom.SKIRT or look.top == Top.DRESS))
    if skirted or not look:
        allowed -= {"POCKETS"}
    if skirted and allowed:
        allowed.add("KNEES_TOGETHER")
    if member.character and _has_things_in_hand(member.character):
        allowed -= {name for name in allowed if HABITS[name].arms}
    return allowed - _IN_THE_WAY.get(look.carries if look else Carries.NONE, set())


def instanced_life(members: Iterable[Member], looks: Iterable[Look | None]) -> Array:
    """A row for each, as `idle_channels` takes it. An idle clip of the author's is left to play."""
    known: dict[tuple[Any, int], list[float]] = {}
    rows = []
    for member, look in zip(members, looks, strict=True):
        if (key := (member.source, id(look))) not in known:
            settings, allowed = bake_settings(member.source), allowed_poses(member, look)
            free = not look or look.carries not in (Carries.PHONE, Carries.BRIEFCASE)
            row = [settings.restlessness, "LOOK_ABOUT" in allowed]
            row += [free and name in allowed for name, _ in IDLES]
            on = settings.idle_life and not any(clip.role == "IDLE" for clip in settings.clips)
            known[key] = [on * each for each in row]
        rows.append(known[key])
    return np.array(rows, float)


class IdleLife:
    def __init__(self, take: Take, tracks: Tracks, scenery: Scenery, reach: Reach | None) -> None:
        """`reach` is that of the scenery as the author has it."""
        self._take, self._tracks, self._scenery, self._fixed = take, tracks, scenery, reach
        self._cues = cues_of(take)
        self._lines = [(each.agent, each.cue) for each in self._cues if each.cue.gesture.speaks]
        self._things = {thing.name: index for index, thing in enumerate(scenery.things)}

    def _shifts(self, times: Array) -> dict[int, Array]:
        """(n, 3) for each thing of the scenery that the take moves."""
        records, things = self._take.records, self._things
        moved = (pair for pair in handled_objects(records).items() if pair[1] in things)
        return {things[name]: placed_at(records, thing, times).shift for thing, name in moved}

    def _home(self, thing: int) -> Array:
        return self._scenery.things[thing].centre - self._take.tracks.origin

    @cached_property
    def _moved(self) -> Array:
        shifts = self._shifts(np.arange(0.0, self._take.seconds)).items()
        places = (self._home(thing) + np.unique(own, axis=0) for thing, own in shifts)
        return np.concatenate([np.empty((0, 3)), *places])

    @cached_property
    def _reach(self) -> Reach | None:
        """With each chair where it is while it is sat on."""
        scenery, shifts, seconds = self._scenery, dict[int, Array](), self._take.seconds
        seats = [c for _, c, *_ in self._cues if c.gesture.seats and c.target is not None]
        times = np.array([(max(cue.start, 0) + min(cue.end, seconds)) / 2 for cue in seats])
        hips = np.array([cue.target_at(cue.start) for cue in seats])
        for thing, own in self._shifts(times).items() if seats else ():
            if (gaps := level_distance(hips, self._home(thing) + own)).min() < 1.5:
                shifts[thing] = own[gaps.argmin()]
        if not shifts:
            return self._fixed
        pieces = list(scenery.pieces)
        for index, piece in enumerate(pieces):
            if piece.thing in shifts:
                pieces[index] = replace(piece, matrix=piece.matrix.copy())
                pieces[index].matrix[:3, 3] += shifts[piece.thing]
        return solids_near(replace(scenery, pieces=tuple(pieces)), self._tracks)[1]

    def enlivened(
        self,
        performer: Performer,
        member: Member,
        look: Look | None,
        column: int,
        driven: bool,
        bag: Bag | None = None,
    ) -> Performer:
        """One who is `driven`, by a sport or a live performer, holds only asked poses."""
        allowed = set[str]() if driven else allowed_poses(member, look)
        idles = plan_idling(
            self._tracks, column, performer, allowed, self._reach, self._lines, bag, self._moved
        )
        return replace(performer, idles=idles)
