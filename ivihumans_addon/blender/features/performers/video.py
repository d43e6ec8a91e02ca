"""Baking a face's video: a plain head, a packed sheet of pictures, and keys to page it."""

import math
import zlib
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.cast.look import Look
from ....core.cast.video_head import as_skin, video_head
from ....core.motion.keys import Keys
from ....core.motion.live.performance import PICTURES, filmed_at, performance_of, pictures_of
from ....core.net.faces.codecs import Picture, decode_face
from ....core.net.faces.pictures import SIDE
from ....core.take import Take
from ....core.world.bodies import Posture
from ...base.datablocks.replacing import held_by, record_image
from ...base.datablocks.states import record, stem
from ...base.keyframes.curves import Curve
from ...base.keyframes.layering import cover
from ...base.stamps import BAKED, LOOK
from ...base.units import take_timeline
from ...pipeline.agents.roster import Member, members
from ...pipeline.cast.players import record_of
from ...pipeline.human.building import look_of
from ...pipeline.human.meshes import new_skinned
from ...pipeline.human.providers import model_of
from ...pipeline.instances.looks import as_instanced
from ...pipeline.instances.settings import Edit, edits_of
from ...pipeline.keeping.ledger import Key, give_role, key_of, made
from ...pipeline.keeping.renewing import renew_all

_MADE_FROM = "ivihumans_made_from"  # on a sheet: a digest of its pixels
_LARGEST_SHEET = 4096  # pixels across
MOST_PICTURES = (2 * _LARGEST_SHEET // SIDE) ** 2  # of one agent, at half their size


def remove_videos(scene: bpy.types.Scene) -> None:
    renew_all(scene, "Video", [])


def bake_videos(scene: bpy.types.Scene, take: Take) -> list[str]:
    columns = np.unique(take.records[PICTURES]["agent"]) if PICTURES in take.records else ()
    filmed = {take.ids[column]: column for column in columns}
    faces = {key_of(obj): obj for obj in made(scene, "Face")}
    heads: dict[Any, list[Curve]] = {}
    notes = []
    for member in members(scene) if filmed else ():
        if member.agent.id in filmed and (baked := record_of(scene, member.agent.id)):
            face = faces.get(Key(member.agent.id, "Face"))
            if face and not baked.character and face.get(LOOK) == baked.look:
                notes += _bake(scene, take, filmed[member.agent.id], member, face, heads)
            else:
                notes.append(
                    f"Agent '{member.agent.name}' does not show the video of its face, which needs "
                    "the built-in human in full detail. Drive it with parameters instead."
                )
    curves = list(heads.values())
    for head, own in zip(renew_all(scene, "Video", list(heads)), curves, strict=True):
        cover(head, own)
    for image in (each for each in bpy.data.images if BAKED in each and not each.library):
        if stem(image.name) not in bpy.data.images:  # the last bake's had the name
            image.name = stem(image.name)
    return notes


def _bake(
    scene: bpy.types.Scene,
    take: Take,
    column: int,
    member: Member,
    face: Any,
    heads: dict[Any, list[Curve]],
) -> list[str]:
    """Adds a new head and its curves to `heads`."""
    name, height = member.agent.name, take.heights[column]
    promoted = edits_of(scene).get(member.agent.id, Edit()).promoted
    look = look_of(member.source, member.agent.id, height)
    look = as_instanced(scene, member, height)[1] if promoted else look
    clock = take_timeline(scene, take)
    frames = clock.frame_start + np.arange(math.ceil(take.seconds * clock.fps) + 1.0)
    times = (frames - clock.frame_start) / clock.fps

    filmed = filmed_at(performance_of(take.records, column), times)
    stamps, messages = pictures_of(take.records, column)
    present = take.tracks.posture[take.tracks.rows(times), column] != Posture.ABSENT
    shown = np.maximum(np.searchsorted(stamps, times + 1e-6) - 1, 0)
    used, pages = np.unique(shown, return_inverse=True)
    every = -(-len(used) // MOST_PICTURES)
    pixels, across = _sheet([messages[each] for each in used[::every]], look)
    image = _image(f"{name} Video", pixels, _last_images(scene, member))

    piece = video_head(look, model_of(look))
    piece = replace(piece, uvs=np.asarray(piece.uvs) / across)
    head, _ = new_skinned(f"{name} Video", piece, look.finish, face.parent, clock.unit_scale)
    head[BAKED] = head.data[BAKED] = True
    give_role(head, "Video", member)
    _wear(head, image)
    warp = head.modifiers.new("Pages", "UV_WARP")
    turns = [
        Curve(warp.path_from_id("offset"), axis, "Video", Keys.steps(frames, place / across))
        for axis, place in enumerate(np.divmod(pages // every, across)[::-1])
    ]
    heads[head] = turns + _visibility(frames, present & filmed)
    cover(face, _visibility(frames, present & ~filmed))
    thinned = f"Agent '{name}' shows one in {every} of its pictures: {MOST_PICTURES:,} fit a bake."
    return [thinned] if every > 1 else []


def _visibility(frames: Array, shown: Array) -> list[Curve]:
    keys = Keys.steps(frames, ~shown)
    return [Curve(path, 0, "Visibility", keys) for path in ("hide_viewport", "hide_render")]


def _sheet(messages: list[bytes], look: Look) -> tuple[Array, int]:
    """The (side, side, 4) pixels, and how many pictures they have across."""
    across = math.ceil(math.sqrt(len(messages)))
    shrink = 1 if across * SIDE <= _LARGEST_SHEET else 2
    side = SIDE // shrink
    pixels = np.ones((across, side, across, side, 4), np.float32)
    for page, message in enumerate(messages):
        picture = decode_face(message)
        assert isinstance(picture, Picture)
        small = picture.pixels.reshape(side, shrink, side, shrink, 3).mean(axis=(1, 3))
        pixels[page // across, :, page % across, :, :3] = as_skin(small, look)
    return pixels.reshape(across * side, across * side, 4), across


def _last_images(scene: bpy.types.Scene, member: Member) -> list[Any]:
    heads = (obj for obj in made(scene, "Video") if key_of(obj).agent == member.agent.id)
    held = (each for head in heads for stuff in held_by(head.data) for each in held_by(stuff))
    return [each for each in held if each.id_type == "IMAGE"]


def _image(name: str, pixels: Array, last: list[Any]) -> Any:
    """The last bake's, with any paint on it, if that was made from the same pixels."""
    digest = str(zlib.crc32(pixels.data))
    if same := [image for image in last if image.get(_MADE_FROM) == digest]:
        return same[0]
    image: Any = bpy.data.images.new(name, *pixels.shape[:2])
    image.pixels.foreach_set(pixels.ravel())
    record_image(image)
    image[_MADE_FROM] = digest
    return image


def _wear(head: Any, image: Any) -> None:
    mesh = head.data
    material = mesh.materials[0] = mesh.materials[0].copy()
    material.name = image.name
    nodes = material.node_tree.nodes
    shader = next(node for node in nodes if node.type == "BSDF_PRINCIPLED")
    nodes.active = texture = nodes.new("ShaderNodeTexImage")
    texture.image, texture.location = image, (-320, 300)
    material.node_tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    record(material)
