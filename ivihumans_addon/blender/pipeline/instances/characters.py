"""Reading the author's character for a crowd: one mesh at rest, and its bones through the loops."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix
from mathutils.bvhtree import BVHTree

from ....core.arrays import Array
from ....core.cast.look import Finish
from ....core.cast.skins import Skin
from ....core.motion.loops import Range, loops_of
from ....core.motion.performer import Animation
from ....core.motion.pose import Poses
from ....core.motion.rigs.fitting import Fit
from ....core.problems import AuthoringError
from ...base.keyframes.curves import new_action, write_curves
from ...base.stamps import BAKED
from ...base.units import unit_scale
from ..agents.roster import Member
from ..cast.characters import copied_player, read_character
from ..cast.clips import ClipLibrary, sample_bones
from ..cast.finishing import finish_of
from ..cast.performance import performer_of
from ..cast.recolouring import recolourable
from ..human.materials import finished
from ..rigs.armatures import SURFACES, fit_character, holding, is_skinned_to
from ..rigs.channels import Keyer, pose_curves
from ..rigs.settings import bake_settings
from .bodies import LIGHT_TRIANGLES, SourceBody
from .meshes import Sheet, read, thinned, workshop, write

_COVERED = 0.015  # of the height: what lies so close under a surface is not seen


class RestingCharacter:
    """The author's character as one mesh, in metres, facing -Y."""

    def __init__(
        self, scene: bpy.types.Scene, member: Member, height: float | None, size: float = 1.0
    ) -> None:
        self._member, (rig, self._parts) = member, read_character(scene, member)
        self.fit = fit = fit_character(
            scene, member.character, rig, unit_scale(scene), height, size
        )
        self._to_body = np.eye(4)
        self._to_body[:3, :3] = fit.axes * fit.scale
        self._used = np.arange(len(rig.bones))

    def bare(self) -> tuple[Any, Skin]:
        """A new mesh, with the author's own materials."""
        member, fit = self._member, self.fit
        mesh, weights = _one_mesh(member, member.character, self._parts, fit, self._to_body)
        # What hangs on no bone goes with the hips.
        weights[weights.sum(axis=1) == 0, fit.bones[0]] = 1
        self._used = np.flatnonzero(weights.any(axis=0))
        weights = weights[:, self._used] / weights.sum(axis=1, keepdims=True)
        return mesh, Skin(read(mesh, "position").astype(np.float64), weights)

    def dress(self, mesh: Any) -> dict[Any, Any]:
        """Give it its finish or its dyeable clothes. Returns them by what they replace."""
        source, others = self._member.source, {}
        if (finish := finish_of(source)) != Finish.COLOUR:
            others = {own: finished(own, finish) for own in mesh.materials}
        elif bake_settings(source).vary and bake_settings(source).recoloured:
            others = recolourable(self._member.character, self._parts, self.fit)
        for slot, own in enumerate(mesh.materials):
            mesh.materials[slot] = others.get(own, own)
        return others

    def moves(self, poses: Poses) -> Array:
        """(rows, b, 3, 4) for the skin that `bare` gave."""
        posed = self._to_body @ _posed_bones(self._member.character, self.fit, poses)
        return (posed @ np.linalg.inv(self._to_body @ self.fit.rig.rest))[:, self._used, :3]


def character_model(
    scene: bpy.types.Scene, ways: Sequence[tuple[Member, Range]], library: ClipLibrary
) -> SourceBody:
    member = ways[0][0]
    height = 1.75 if bake_settings(member.source).match_height else None
    fit = (character := RestingCharacter(scene, member, height)).fit
    loops = [loops_of(performer_of(each, fit, None, [], library), scope) for each, scope in ways]
    mesh, skin = character.bare()
    light, others = _light(mesh, skin), character.dress(mesh)
    light.materials = [others.get(own, own) for own in light.materials]
    moves = np.concatenate([character.moves(each.poses) for each in loops])
    return SourceBody(mesh, skin, light, fit.physique.skeleton.height, fit.physique, loops, moves)


def _light(mesh: Any, skin: Skin) -> Sheet:
    """Skin under clothes is left out, as it would show through once both are thinned."""
    whole = Sheet(mesh, skin)
    solid = np.array([not _may_be_clear(material) for material in whole.materials])
    covers = whole.triangles[solid[whole.slots[whole.face_of_triangle]]]
    tree: Any = BVHTree.FromPolygons(skin.points.tolist(), covers.tolist())
    reach, bare = _COVERED * np.ptp(skin.points[:, 2]), []
    for vertex in mesh.vertices:
        facing = tree.ray_cast(vertex.co + vertex.normal * 1e-4, vertex.normal, reach)[1]
        bare.append(facing is None or facing.dot(vertex.normal) < 0.5)
    outer = whole.cut("Outer", whole.faces_at(np.array(bare)), skin.points)
    (thin,) = thinned([outer.data], [LIGHT_TRIANGLES], weld=True)
    light = Sheet(thin, skin)
    bpy.data.batch_remove([outer, outer.data, thin])
    return light


def _may_be_clear(material: Any) -> bool:
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    alphas = [node.inputs["Alpha"] for node in nodes if node.type == "BSDF_PRINCIPLED"]
    veils = any(node.type in ("BSDF_TRANSPARENT", "BSDF_GLASS") for node in nodes)
    return veils or any(alpha.is_linked or alpha.default_value < 1 for alpha in alphas)


def _posed_bones(character: Any, fit: Fit, poses: Poses) -> Array:
    """(rows, b, 4, 4) as Blender poses them from a bake's keys, constraints and all."""
    frames = np.arange(len(poses.shift), dtype=np.float64)
    zeros = np.zeros((3, len(frames)))
    motion = Animation(
        fit.physique,
        frames,
        root=zeros.T,
        yaw=zeros[0],
        present=zeros[0] == 0,
        poses=poses,
        face={},
        phase=zeros[0],
        aloft=zeros[:2],
        exact=zeros[0] > 0,
        holds=[],
        misses=[],
    )
    curves = pose_curves(Keyer(frames, 1, 0.1, np.zeros(3), 1.0), character, fit, motion, True)
    action = new_action("IViHumans Loops", character)
    try:
        write_curves(action, curves)
        return sample_bones(character, action, frames)[0]
    finally:
        bpy.data.actions.remove(action)


def _one_mesh(
    member: Member, character: Any, parts: list[Any], fit: Fit, to_body: Array
) -> tuple[Any, Array]:
    """All that renders of it, with its modifiers applied, and the (v, b) weights of its bones."""
    import bmesh

    meshes, weights, materials = [], [], []
    with workshop() as (scene, depsgraph):
        double = copied_player(member, character, parts, scene.collection)
        double.rig.data = double.rig.data.copy()
        double.rig.data.pose_position, double.rig.data[BAKED] = "REST", True
        for obj in (double.rig, *double.parts):
            obj.hide_viewport = False
            for modifier in obj.modifiers:
                modifier.show_viewport = modifier.show_render
        depsgraph.update()
        inside = (
            Matrix(to_body.tolist()) @ double.rig.evaluated_get(depsgraph).matrix_world.inverted()
        )
        followers = []
        for part, shown, matrix in _surfaces(double.parts, depsgraph):
            mesh = bpy.data.meshes.new_from_object(
                shown, preserve_all_data_layers=True, depsgraph=depsgraph
            )
            mesh.transform(inside @ matrix)
            if (inside @ matrix).is_negative:
                mesh.flip_normals()
            weights.append(_weights(part, mesh, double.rig, fit))
            _renumber_materials(shown.original, mesh, materials)
            meshes.append(mesh)
            followers.append(_follows_a_mesh(part) and not weights[-1].any())
    if not any(mesh.polygons for mesh in meshes):
        bpy.data.batch_remove(meshes)
        raise AuthoringError(
            f"Armature '{character.name}' has no mesh that renders, so it cannot be instanced. "
            "Give it one, or bake with the method Rigs."
        )
    _follow_the_skin(meshes, weights, followers)

    whole, together = bpy.data.meshes.new("Body"), bmesh.new()
    # An image with no UV Map node uses the map that is marked for rendering.
    usual = [next((uv.name for uv in m.uv_layers if uv.active_render), None) for m in meshes]
    shared = next(filter(None, usual), None)
    for mesh, own in zip(meshes, usual, strict=True):
        if own and shared and own != shared:
            write(mesh, shared, read(mesh, own), "FLOAT2", "CORNER")
        together.from_mesh(mesh)
    together.to_mesh(whole)
    together.free()
    for material in materials:
        whole.materials.append(material)
    if shared:
        whole.uv_layers.active = whole.uv_layers[shared]
        whole.uv_layers[shared].active_render = True
    if colour := next(filter(None, (m.color_attributes.default_color_name for m in meshes)), None):
        whole.color_attributes.default_color_name = colour
        whole.color_attributes.active_color_name = colour
    bpy.data.batch_remove(meshes)
    return whole, np.concatenate(weights)


def _surfaces(parts: list[Any], depsgraph: Any) -> list[tuple[Any, Any, Matrix]]:
    """Each part that renders, an evaluated surface of it or of its collection, and its matrix."""
    parts = [part for part in parts if not part.hide_render]
    found = [(part, part, part.evaluated_get(depsgraph).matrix_world.copy()) for part in parts]
    for each in depsgraph.object_instances:
        part, obj = each.parent and each.parent.original, each.object.original
        held = part in parts and part.instance_type == "COLLECTION" and not obj.hide_render
        if held and each.object.type == obj.type:  # A curve is listed again, as its mesh.
            found.append((part, obj, each.matrix_world.copy()))
    return [(p, obj.evaluated_get(depsgraph), at) for p, obj, at in found if obj.type in SURFACES]


def _follows_a_mesh(part: Any) -> bool:
    bound = any(each.type in ("SURFACE_DEFORM", "MESH_DEFORM") for each in part.modifiers)
    return bound or part.parent_type in ("VERTEX", "VERTEX_3")


def _follow_the_skin(meshes: list[Any], weights: list[Array], followers: list[bool]) -> None:
    """Give the followers, such as a coat with Surface Deform, the nearest weights of the rest."""
    if not any(followers) or all(followers):
        return
    rest = [row for row, follows in enumerate(followers) if not follows]
    points = np.concatenate([read(meshes[row], "position") for row in rest]).astype(np.float64)
    skin = Skin(points, np.concatenate([weights[row] for row in rest]))
    for row in np.flatnonzero(followers):
        weights[row] = Sheet(meshes[row], skin).skin.weights


def _renumber_materials(part: Any, mesh: Any, materials: list[Any]) -> None:
    """To their places in a list of the whole character's, which grows."""
    own = [slot.material for slot in part.material_slots] or [None]
    materials += [material for material in dict.fromkeys(own) if material not in materials]
    slots = np.empty(len(mesh.polygons), np.int32)
    mesh.polygons.foreach_get("material_index", slots)
    places = np.array([materials.index(material) for material in own], np.int32)
    mesh.polygons.foreach_set("material_index", places[slots.clip(0, len(own) - 1)])


def _weights(part: Any, mesh: Any, armature: Any, fit: Fit) -> Array:
    bones = fit.rig.index
    weights = np.zeros((len(mesh.vertices), len(bones)), np.float32)
    if is_skinned_to(part, armature) or part.parent_type == "ARMATURE":
        deforming = {bone.name for bone in armature.data.bones if bone.use_deform}
        groups = {g.index: bones[g.name] for g in part.vertex_groups if g.name in deforming}
        for vertex in mesh.vertices:
            for each in vertex.groups:
                if each.group in groups:
                    weights[vertex.index, groups[each.group]] = each.weight
        return weights
    holder, bone, seen = part, "", set()
    while holder and holder != armature and holder not in seen:
        seen.add(holder)
        parent = holder.parent, holder.parent_bone * (holder.parent_type == "BONE")
        holder, bone, *_ = holding(holder) or parent
    if bone in bones:
        weights[:, bones[bone]] = 1
    return weights
