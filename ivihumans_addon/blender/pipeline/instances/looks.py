"""Assign shared looks and ways of moving to instanced people."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.actions.posing import cues_of
from ....core.arrays import Array
from ....core.cast.bags import WORN
from ....core.cast.colourways import colourways_of, in_colourway, tints_in
from ....core.cast.look import Carries, Kind, Look
from ....core.cast.wardrobe import Outfit, outfits_of, turns_of
from ....core.motion.instances.seats import SeatHeights
from ....core.motion.loops import Range
from ....core.take import Take
from ....core.world.bodies import Posture
from ..agents.look_settings import chosen_traits
from ..agents.roster import Member
from ..cast.recolouring import tints_for
from ..rigs.settings import GAIT_SETTINGS, bake_settings
from .settings import instance_settings

_WAYS_OF_A_CHARACTER = 4


class Role(NamedTuple):
    """What one body is made from."""

    character: Any  # None for a built-in human
    look: Look
    scales: bool  # to each wearer's height
    models: list[Member]  # one for each of its ways of moving
    seats: list[float | None]  # for each of those, metres; None for the crowd's usual height

    def ways(self, scope: Range) -> list[tuple[Member, Range]]:
        seats = (scope.seat if scope.seat is None else own or scope.seat for own in self.seats)
        return list(zip(self.models, (scope._replace(seat=seat) for seat in seats), strict=True))


class Dressing(NamedTuple):
    """The arrays have a row for each person."""

    roles: list[Role]
    columns: Array  # of the take
    ids: Array
    heights: Array
    sizes: Array  # factors on a character's own
    tints: Array  # (n, 3, 3) the colours of `TINTS`
    body: Array  # among the roles
    ways: Array  # (n, k) among that role's models: one for each height of seat that they sit on


def dress(scene: bpy.types.Scene, take: Take, members: Mapping[int, Member]) -> Dressing:
    """Crowds with the same settings share their bodies. `members` are by column of the take."""
    columns, listed = np.array(list(members)), list(members.values())
    ids, heights = np.array(take.ids, np.int64)[columns], np.array(take.heights)[columns]
    by_source = defaultdict(list)
    cues = [(given.agent, given.cue) for given in cues_of(take) if given.agent in members]
    seats = SeatHeights(take.tracks, cues)
    seated = (
        take.tracks.posture[take.tracks.rows(np.array(0.0)), columns] == Posture.SEATED
    ).tolist()
    for row, member in enumerate(listed):
        by_source[member.source].append(row)
    roles: list[Role] = []
    bodies: dict[Hashable, int] = {}
    known: dict[Hashable, int] = {}
    worn, ways = np.empty(len(listed), np.int64), [[0]] * len(listed)
    sizes, tints = np.array([member.size for member in listed]), np.zeros((len(listed), 3, 3))
    for source, rows in by_source.items():
        own, traits = bake_settings(source), chosen_traits(source)
        worn_as = own.match_height, traits["finish"], own.vary and own.recoloured > 0
        described, people = repr(traits), [listed[row] for row in rows]
        tints[rows, :2] = tints_for(people)
        clips = tuple((clip.role, clip.action, clip.rig) for clip in own.clips)
        clips += (own.library, own.library_folder)
        moves = *(getattr(own, name) for name in GAIT_SETTINGS), clips
        takes_off = own.idle_life and "BAG_OFF" in own.idle_poses
        outfits = _outfits(scene, people[0], ids[rows].tolist(), heights[rows].tolist())
        if traits.get("kind") == Kind.REALISTIC and not people[0].character:
            tints[rows] = _tints(outfits, ids[rows], traits)
        for row, outfit in zip(rows, outfits, strict=True):
            character, own_ways = listed[row].character, []
            looks = (character, worn_as) if character else described
            # An instance cannot take a bag off, so one who starts seated comes without.
            bare = (
                takes_off and seated[row] and not character and outfit.look(traits).carries in WORN
            )
            body = bodies.setdefault(looks if character else (looks, outfit, bare), len(bodies))
            if body == len(roles):
                scales = not character or own.match_height
                look = outfit.look(traits)
                look = replace(look, carries=Carries.NONE) if bare else look
                roles.append(Role(character, look, scales, [], []))
            scale = sizes[row] * (heights[row] / outfit.height if roles[body].scales else 1)
            for seat in seats.graded(int(columns[row]), float(scale)):
                if (key := (body, outfit, moves, seat)) not in known:
                    known[key] = len(roles[body].models)
                    roles[body].models.append(_model(listed[row], outfit))
                    roles[body].seats.append(seat)
                own_ways.append(known[key])
            worn[row], ways[row] = body, own_ways
    most = max(map(len, ways))
    padded = np.array([(each * most)[:most] for each in ways], np.int64)
    return Dressing(roles, columns, ids, heights, sizes, tints, worn, padded)


def _tints(outfits: Sequence[Outfit], ids: Array, traits: Mapping[str, Any]) -> Array:
    worn = list(zip(outfits, colourways_of(ids).tolist(), strict=True))
    looks = {outfit: outfit.look(traits) for outfit in set(outfits)}
    tints = {(o, way): tints_in(in_colourway(looks[o], traits, way)) for o, way in set(worn)}
    return np.array([tints[each] for each in worn])


def _outfits(
    scene: bpy.types.Scene, member: Member, ids: Sequence[int], heights: Sequence[float]
) -> list[Outfit]:
    """A character has one look, so its outfits only number its ways of moving."""
    variety = instance_settings(scene).variety
    if member.character:
        numbers = turns_of(np.array(ids)) * min(variety, _WAYS_OF_A_CHARACTER)
        return [Outfit(int(number) + 1, 1.75) for number in numbers]
    return outfits_of(np.array(ids), np.array(heights), chosen_traits(member.source), variety)


def _model(member: Member, outfit: Outfit) -> Member:
    """The agent whose style and clips all who wear an outfit share."""
    return member._replace(agent=replace(member.agent, id=outfit.number))


def as_models(scene: bpy.types.Scene, members: Sequence[Member]) -> dict[int, Member]:
    """By each member's id, the model whose look its instance wears."""
    by_source, models = defaultdict(list), {}
    for member in members:
        by_source[member.source].append(member)
    for people in by_source.values():
        ids, heights = [each.agent.id for each in people], [each.agent.height for each in people]
        outfits = _outfits(scene, people[0], ids, heights)
        models |= dict(zip(ids, map(_model, people, outfits), strict=True))
    return models


def as_instanced(scene: bpy.types.Scene, member: Member, height: float) -> tuple[Member, Look]:
    """The model that a member's instance moves as, and its look."""
    (outfit,) = _outfits(scene, member, [member.agent.id], [height])
    look = outfit.look(traits := chosen_traits(member.source))
    if look.kind == Kind.REALISTIC:
        look = in_colourway(look, traits, int(colourways_of(np.array([member.agent.id]))[0]))
    return _model(member, outfit), replace(look, height=height)
