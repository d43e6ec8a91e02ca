"""Baked agents as passive rigid bodies: capsules that follow their bones, or their paths."""

from collections.abc import Iterator
from typing import Any, Literal

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ....core.motion.keys import Keys
from ....core.motion.skeleton import JOINTS, SIDES
from ....core.take import Take
from ....core.world.bodies import Posture
from ...base.arguments import one_of
from ...base.datablocks.aside import bake_collection
from ...base.keyframes.curves import Curve
from ...base.keyframes.layering import cover
from ...base.keywords import stores
from ...base.stamps import BAKED
from ...base.units import take_timeline
from ...base.versions import claim
from ..agents.finding import require_agent
from ..agents.roster import Member, agent_objects, members
from ..cast import players as cast
from ..cast.characters import parts_for, read_body
from ..instances.records import instanced_ids
from ..instances.settings import Edit, edits_of
from ..keeping.ledger import give_role
from ..keeping.renewing import renew_all
from ..rigs.armatures import bone_map
from ..rigs.channels import OBJECT_GROUP, Keyer
from ..runs.directing_settings import COLLIDERS, AgentDirecting, directing_settings

MOST_CAPSULES = 1200
_MARK = "ivihumans_collider"  # on the collection of a rigid body world that the bake added
_BODY_RADIUS = 0.125  # of the height
_LEG = 0.49  # of the height, from hip to ankle
# Name, the joint that it follows, the next joint, the share of the way there that it reaches, and
# its radius over the height.
_LIMBS = [
    ("Trunk", "hips", "head", 0.68, 0.085),
    ("Head", "head", "hips", -0.14, 0.055),
    *[
        (f"{side.title()} {name}", f"{side}_{joint}", f"{side}_{onward}", reach, radius)
        for side in SIDES
        for name, joint, onward, reach, radius in (
            ("Thigh", "upper_leg", "lower_leg", 1.0, 0.045),
            ("Shin", "lower_leg", "foot", 1.0, 0.033),
            ("Foot", "foot", "toes", 1.25, 0.024),
            ("Arm", "upper_arm", "lower_arm", 1.0, 0.028),
            ("Forearm", "lower_arm", "hand", 1.55, 0.024),
        )
    ],
]


@stores(AgentDirecting, kind="collider")
def set_collider(agent: bpy.types.Object, kind: Literal["NONE", "BODY", "LIMBS"] = "LIMBS") -> None:
    """Have an agent or a crowd push rigid bodies, from the next bake on."""
    chosen = one_of(kind, COLLIDERS, "A collider")
    claim(bpy.context.scene)
    directing_settings(require_agent(agent)).collider = chosen


def remove_colliders(scene: bpy.types.Scene) -> None:
    renew_all(scene, "Collider", [])
    world = scene.rigidbody_world
    collection = world and world.collection
    if collection and collection.get(_MARK) and not collection.objects:
        bpy.ops.rigidbody.world_remove()
        bpy.data.collections.remove(collection)


def add_colliders(context: Any, take: Take) -> list[str]:
    scene = context.scene
    if all(directing_settings(obj).collider == "NONE" for obj in agent_objects(scene)):
        remove_colliders(scene)
        return []
    columns = {id_: column for column, id_ in enumerate(take.ids)}
    edits, instanced = edits_of(scene), set(instanced_ids(scene).tolist())
    wanted = []  # the member, and the bake's record if it collides with its limbs
    for member in members(scene):
        agent, source, *_ = member
        kind = directing_settings(source).collider
        if kind == "NONE" or agent.id not in columns or edits.get(agent.id, Edit()).hidden:
            continue
        if (record := cast.record_of(scene, agent.id)) or agent.id in instanced:
            wanted.append((member, record if kind == "LIMBS" else None))
    count = sum(len(_LIMBS) if record else 1 for _, record in wanted)
    if not 0 < count <= MOST_CAPSULES:
        remove_colliders(scene)
    if count > MOST_CAPSULES:
        return [
            f"No colliders were made: they would be {count:,} capsules, and {MOST_CAPSULES:,} "
            f"fit. Limbs take {len(_LIMBS)} for each agent, and a Body one."
        ]
    if not wanted:
        return []
    builder = _Builder(scene, take)
    for member, record in wanted:
        offset = edits.get(member.agent.id, Edit()).offset
        builder.add(member, columns[member.agent.id], record, offset)
    return builder.finish(context)


class _Builder:
    def __init__(self, scene: Any, take: Take) -> None:
        self._scene, self._take = scene, take
        self._clock = clock = take_timeline(scene, take)
        self._times = np.arange(max(round(take.seconds * clock.fps), 1) + 1) / clock.fps
        frames = clock.frame_start + np.arange(len(self._times))
        self._keyer = Keyer(frames, 1, 1.0, take.tracks.origin, clock.unit_scale)
        self._curves: dict[Any, list[Curve]] = {}
        self._bones: dict[Any, dict[str, str]] = {}

    def add(self, member: Member, column: int, record: Any, offset: tuple[float, ...]) -> None:
        take, keyer, tracks = self._take, self._keyer, self._take.tracks
        height, scale = take.heights[column], self._clock.unit_scale
        present = tracks.posture[tracks.rows(self._times), column] != Posture.ABSENT
        # It takes no part in the frame in which it jumps to its entrance.
        solid = Keys.steps(keyer.frames, present & np.append(True, present[:-1]))
        layers = [Curve("rigid_body.collision_collections", 0, "Collider", solid)]
        switch = [] if present.all() else layers
        if record:
            self._curves |= dict.fromkeys(self._limbs(member, record), switch)
            return
        radius = _BODY_RADIUS * height
        # Sunk by its rounded end, so that it pushes low things aside and not into the floor.
        capsule = _capsule(member, "", radius / scale, (height - radius) / scale)
        middles = tracks.sample(tracks.root[:, column], self._times) + tracks.origin + offset
        middles[:, 2] += (height - radius) / 2
        placing = keyer.curves("location", OBJECT_GROUP, middles / scale, 0.005 / scale)
        self._curves[capsule] = placing + switch

    def _limbs(self, member: Member, record: Any) -> Iterator[Any]:
        """Each is placed in the armature's rest pose, and is carried from there by its bone."""
        rig, names = record.rig, self._bone_names(record.character)
        bones = {
            joint: rig.data.bones[bone] for joint, bone in names.items() if bone in rig.data.bones
        }
        hip, ankle = (bones[joint].head_local for joint in ("left_upper_leg", "left_foot"))
        height = (hip - ankle).length / _LEG
        for label, joint, onward, reach, radius in _LIMBS:
            if joint not in bones:
                continue
            bone = bones[joint]
            end = bones[onward].head_local if onward in bones else bone.tail_local
            span = (end - bone.head_local) * reach
            capsule = _capsule(member, label, radius * height, span.length)
            turn = Vector((0, 0, 1)).rotation_difference(span)
            capsule.matrix_basis = Matrix.LocRotScale(bone.head_local + span / 2, turn, None)
            # Not by parenting, which would make it a part of the author's character.
            follow = capsule.constraints.new("CHILD_OF")
            follow.target, follow.subtarget = rig, bone.name
            follow.inverse_matrix, follow.set_inverse_pending = bone.matrix_local.inverted(), False
            yield capsule

    def _bone_names(self, character: Any) -> dict[str, str]:
        if character is None:
            return {joint: joint for joint in JOINTS}
        if character not in self._bones:
            rig = read_body(self._scene, character, parts_for(self._scene, character))
            mapped = bone_map(self._scene, character, rig)
            self._bones[character] = {joint: rig.bones[index] for joint, index in mapped.items()}
        return self._bones[character]

    def finish(self, context: Any) -> list[str]:
        scene: Any = self._scene
        last = int(self._keyer.frames[-2])
        if is_ours := not scene.rigidbody_world:
            bpy.ops.rigidbody.world_add()
            cache = scene.rigidbody_world.point_cache
            cache.frame_start, cache.frame_end = self._clock.frame_start, last
        world, home = scene.rigidbody_world, bake_collection(scene)
        if world.collection is None:
            world.collection = bpy.data.collections.new("RigidBodyWorld")
            world.collection[_MARK] = is_ours  # so that the world goes with the colliders
        if world.collection.get(_MARK):
            world.point_cache.frame_end = max(world.point_cache.frame_end, last)
        for capsule in self._curves:
            home.objects.link(capsule)
            world.collection.objects.link(capsule)  # which makes it a rigid body
        context.view_layer.update()
        for capsule in self._curves:
            body = capsule.rigid_body
            body.type, body.kinematic, body.collision_shape = "PASSIVE", True, "CAPSULE"
        curves = list(self._curves.values())
        for capsule, own in zip(
            renew_all(scene, "Collider", list(self._curves)), curves, strict=True
        ):
            if capsule.name not in world.collection.objects:  # it was set aside, and the world went
                world.collection.objects.link(capsule)
            cover(capsule, own)
        cache, notes = world.point_cache, []
        if cache.is_baked:
            notes.append(
                "The Rigid Body World's cache is baked. Delete that bake to see colliders."
            )
        if cache.frame_end < last:
            notes.append(
                f"The Rigid Body World's cache ends at frame {cache.frame_end}. Extend it."
            )
        return notes


def _capsule(member: Member, limb: str, radius: float, length: float) -> Any:
    """Along Z, with `length` between its ends' centres. Blender fits a capsule to a mesh's box."""
    ring = [(radius * np.cos(turn), radius * np.sin(turn)) for turn in np.arange(8) * np.pi / 4]
    vertices = [(x, y, end * length / 2) for end in (-1, 1) for x, y in ring]
    vertices += [(0, 0, end * (length / 2 + radius)) for end in (-1, 1)]
    sides = [(i, (i + 1) % 8) for i in range(8)]
    faces = [f for a, b in sides for f in ((a, b, b + 8, a + 8), (b, a, 16), (a + 8, b + 8, 17))]
    name = " ".join(filter(None, (member.agent.name, limb, "Collider")))
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices, [], faces)
    obj = bpy.data.objects.new(name, mesh)
    mesh[BAKED] = obj[BAKED] = True
    give_role(obj, f"Collider/{limb}", member)
    obj.display_type, obj.hide_render, obj.hide_select = "WIRE", True, True
    return obj
