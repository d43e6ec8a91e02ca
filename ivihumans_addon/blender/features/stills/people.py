"""Make a posed person, and pose them again. Each is one mesh object, which needs no add-on."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ....core.arrays import Array
from ....core.cast.look import Look
from ....core.cast.variety import natural_height
from ....core.problems import AuthoringError
from ....core.stills.moment import Moment
from ....core.stills.posing import pose_at
from ....core.stills.room import Room
from ....core.stills.spot import Spot, Stance
from ....core.world.scenario import Agent
from ....core.world.scenery import Piece, Scenery, transformed
from ...base.datablocks.replacing import discard_unused
from ...base.markers import home_collection
from ...base.properties.rows import copy_settings
from ...base.stamps import PAINTS, POSED, put
from ...base.units import heading_of, in_metres, position_of, unit_scale, world_matrix
from ...pipeline.agents.casting import characters_of, played
from ...pipeline.agents.look_settings import chosen_traits, copy_look, store_look
from ...pipeline.agents.roster import Member
from ...pipeline.cast.clips import ClipLibrary
from ...pipeline.cast.idle_life import allowed_poses
from ...pipeline.cast.performance import performer_of
from ...pipeline.cast.recolouring import TINTS, tints_for
from ...pipeline.ground.building import scene_ground
from ...pipeline.human.building import look_of
from ...pipeline.instances.looks import as_instanced
from ...pipeline.rigs.settings import bake_settings
from .bodies import StillBody, body_of, posed_mesh
from .settings import posed_in, still_settings, stills_settings

MOMENT = "ivihumans_moment"  # on a person: the `Moment` of a take that they hold
_AROUND = 4.0  # metres within which the set bears on a pose
_HOME = "IViHumans Posed People", "ivihumans_posed_people"  # its name and its mark


def placed_pieces(context: Any) -> list[tuple[int, Piece]]:
    """The set's pieces where they now stand, each with the `session_uid` of its owner."""
    kept = scene_ground(context.scene)
    reading = kept.reading(context)
    return [
        (reading.origins[index].owner, replace(piece, matrix=matrix))
        for index, piece in enumerate(reading.scenery.pieces)
        if (matrix := kept.matrix(index)) is not None
    ]


def room_around(context: Any, points: Array) -> Room:
    """For (n, 3) points in metres. Posed people are no part of it."""
    people = {each.session_uid for each in posed_in(context.scene)}
    scenery = Scenery(pieces=tuple(p for owner, p in placed_pieces(context) if owner not in people))
    return Room(scenery, points.min(axis=0) - _AROUND, points.max(axis=0) + _AROUND)


def places_of(people: Sequence[Any]) -> Array:
    scale = unit_scale(bpy.context.scene)
    return np.reshape([position_of(obj, scale) for obj in people], (-1, 3))


@contextmanager
def making() -> Iterator[list[Any]]:
    """A list for new people, who are removed again if the block is not finished."""
    made: list[Any] = []
    try:
        yield made
    except BaseException:
        remove_people(made)
        raise


def new_person(
    scene: Any, name: str, position: Array, heading: float, like: Any, home: Any = None
) -> Any:
    """With an empty mesh, and the look and the manner of an agent, a crowd or another person."""
    obj: Any = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    obj[POSED] = True
    if like:
        copy_look(like, obj)
        copy_settings(bake_settings(like), bake_settings(obj), but=("cues", "active_cue"))
    else:
        store_look(obj, {"kind": None})
    # A body faces -Y, as Blender's own models do.
    turn = Matrix.Rotation(heading + np.pi / 2, 4, "Z")
    obj.matrix_world = Matrix.Translation((position / unit_scale(scene)).tolist()) @ turn
    (home or home_collection(scene, *_HOME)).objects.link(obj)
    return obj


def add_at(scene: Any, spot: Spot, person: int, made: list[Any], room: Room, name: str) -> Any:
    """By the scene's settings for new people."""
    usual = stills_settings(scene)
    made.append(obj := new_person(scene, name, spot.position, spot.heading, usual.like))
    if usual.cast:
        bake_settings(obj).rig, bake_settings(obj).cast = None, usual.cast
    own = still_settings(obj)
    own.person, own.stance, own.doing = str(person), spot.stance.name, spot.doing
    if spot.looks_at is not None:
        to_own = np.linalg.inv(in_metres(world_matrix(obj), unit_scale(scene)))
        own.attends, own.looks_at = True, transformed(spot.looks_at, to_own)
    _pose(scene, obj, room, spot)
    return obj


def member_of(scene: Any, obj: Any) -> tuple[Member, Member, Look]:
    """The person, the one whose manner they have, and their look."""
    own = still_settings(obj)
    id_ = int(own.person or 1)
    height = own.height or natural_height(id_, chosen_traits(obj))
    member = Member(Agent(id_, obj.name, np.zeros(3), height=height), obj)
    cast = characters_of(obj)
    if roles := played(scene, obj, np.array([id_]), None, set(cast)):
        character = own.character if own.character in cast else roles.characters[0]
        member = member._replace(
            character=character, varied=bool(roles.varied[0]), size=float(roles.sizes[0])
        )
    if own.as_instance:
        return member, *as_instanced(scene, member, height)
    return member, member, look_of(obj, id_, height)


def repose(scene: Any, obj: Any, room: Room) -> None:
    """Build them again from their settings, where they now are. The old mesh is left."""
    own = still_settings(obj)
    position, heading = position_of(obj, unit_scale(scene)), heading_of(obj) - np.pi / 2
    spot = Spot(position, heading, Stance[own.stance], own.doing)
    if spot.stance == Stance.SEATED and MOMENT not in obj:
        spot = replace(seat_under(room, position, obj.name), doing=own.doing)
    if own.attends:
        to_world = in_metres(world_matrix(obj), unit_scale(scene))
        spot = replace(spot, looks_at=transformed(np.array(own.looks_at), to_world))
    _pose(scene, obj, room, spot)
    if spot.position is not position:
        turn = Matrix.Rotation(spot.heading + np.pi / 2, 4, "Z").to_quaternion()
        place = (spot.position / unit_scale(scene)).tolist()
        obj.matrix_world = Matrix.LocRotScale(place, turn, world_matrix(obj).to_scale())


def seat_under(room: Room, position: Array, name: str) -> Spot:
    """For someone whose origin is on the floor under a seat, or on the seat itself."""
    offsets = np.array([(0, 0, 0), (0.2, 0, 0), (-0.2, 0, 0), (0, 0.2, 0), (0, -0.2, 0)])
    for above in position + offsets + (0, 0, 0.9):
        top = np.append(above[:2], room.floor(above))
        if np.isfinite(top).all() and (spot := room.seat_at(top)):
            return spot
    if room.cramped:
        raise AuthoringError(f"'{name}' has no room on that seat. Pull it out from its table.")
    raise AuthoringError(f"There is no seat under '{name}'. Move them onto one.")


def _pose(scene: Any, obj: Any, room: Room, spot: Spot) -> None:
    member, model, look = member_of(scene, obj)
    body, own_look = body_of(scene, member, look), None if member.character else look
    if MOMENT in obj:
        moment = Moment.from_bytes(obj[MOMENT])
    else:
        performer = performer_of(model, body.fit, own_look, [], ClipLibrary(scene))
        variation, allowed = still_settings(obj).variation, allowed_poses(member, own_look)
        moment = pose_at(spot, performer, variation, allowed, room)
    show(scene, obj, member, body, moment, look)


def show(scene: Any, obj: Any, member: Member, body: StillBody, moment: Moment, look: Look) -> None:
    """The same person keeps the materials that the artist gave them."""
    old, mesh = obj.data, posed_mesh(scene, body, moment, look)
    if obj[POSED] == (
        identity := f"{look.digest(1.0)} {member.character and member.character.name}"
    ):
        given = dict(zip(_paints(old), old.materials, strict=False))
        for slot, paint in enumerate(_paints(mesh)):
            mesh.materials[slot] = given.get(paint, mesh.materials[slot])
    obj.data = mesh
    put(obj, POSED, identity)
    if member.character:
        obj[TINTS[0]], obj[TINTS[1]] = tints_for([member])[0].tolist()
    if not (old.vertices or old.users):  # that of a new person
        bpy.data.meshes.remove(old)
        mesh.name = obj.name


def _paints(mesh: Any) -> list[str]:
    return [*map(str, json.loads(mesh.get(PAINTS, "[]")))]


def remove_people(people: Sequence[Any]) -> None:
    meshes = [obj.data for obj in people]
    bpy.data.batch_remove(people)
    discard_unused(meshes)
