"""Rebuild a sampled scene from the few things that every format carries alike.

Those are meshes and armatures with no parent, in metres, with a key at every frame and nothing
shared between people. glTF cannot key visibility, and importers ignore FBX's and USD's, so
whatever is hidden is shrunk to a speck.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.utils import escape_identifier
from mathutils import Matrix

from ....core.arrays import Array
from ....core.motion import rotations
from ....core.motion.keys import Keys
from ....core.world.scenery import transformed
from ...base.animation_data import curves_in
from ...base.background import note
from ...base.keyframes.curves import Curve, assign_action, new_action, write_curves
from ...base.stamps import ROLE
from ...base.units import unit_scale
from ..scenery.animated import is_simulated
from .changing import record_changes
from .choosing import holders_of
from .meshes import Part, Solid, instances_in, put_at_rest, solid_of
from .sampling import Samples

_SPECK = 5e-4  # a scale. USD cannot take apart a matrix whose determinant is below 1e-10.
_STILL = 1e-5  # metres, radians or a factor: less change than this is rounding
_RIGID = 1e-4  # the same, for a thing in the space of the bone that holds it
_UNWEIGHTED = "Unweighted"  # a bone for the vertices that follow none


class CarriedMesh(NamedTuple):
    """A mesh that an armature carries."""

    source: Any  # the object
    solid: Solid
    inside: Array  # (4, 4) at rest, in the armature's space
    bone: str  # that it hangs on, or "" if it is skinned
    strays: list[int]  # the vertices that follow no bone


def armature_of(obj: Any) -> Any:
    """The one that deforms it."""
    skins = (each for each in obj.modifiers if each.type == "ARMATURE" and each.show_render)
    return next((each.object for each in skins if each.object and each.use_vertex_groups), None)


def bones_near(obj: Any) -> Iterator[tuple[Any, str]]:
    """Each armature and bone that it may move with."""
    while obj:
        parent = [(obj.parent, obj.parent_bone)] if obj.parent_type == "BONE" else []
        for rig, bone in (*parent, *holders_of(obj)):
            if rig and rig.type == "ARMATURE" and bone in rig.data.bones:
                yield rig, bone
        obj = obj.parent


class Rebuilder:
    def __init__(self, context: Any, samples: dict[Any, Samples], frames: range) -> None:
        self.context, self.samples, self.frames = context, samples, np.array(frames, np.float32)
        self._range, self.metres = frames, unit_scale(context.scene)
        self._names: dict[Any, str] = {}  # of the new objects

    def replace(self, objects: list[Any], progress: Callable[[float], object]) -> None:
        """Leave nothing in the file's objects but plain versions of these."""
        old = list(bpy.data.objects)
        objects = [obj for obj in objects if self.samples[obj].shown.any()]
        self.context.scene.frame_set(int(self.frames[0]))
        # Cloth hangs on a posed body, so it cannot be skinned again.
        skins = {obj: None for obj in objects if armature_of(obj) and not is_simulated(obj)}
        changes = record_changes(self.context, [o for o in objects if o not in skins], self._range)
        instances = instances_in(self.context, set(objects) - changes.keys())
        put_at_rest()
        changes |= record_changes(self.context, list(skins), self._range)
        # Parts that are hidden at other times than the body need an armature of their own.
        bodies: dict[tuple[Any, bytes], list[CarriedMesh]] = {}
        loose: list[tuple[Any, Solid | None]] = []
        for done, obj in enumerate(objects):
            progress(done / len(objects) / 2)
            solid, parts = changes.get(obj, (None, []))
            if obj in skins and parts and not solid:
                note(f"'{obj.name}' gains or loses faces, and is exported as it is at first.")
                del changes[obj]
            if obj not in changes:
                solid = solid_of(self.context, obj, self.samples[obj])
            elif parts:
                instances[obj] = parts
            if obj.get(ROLE) == "Video":
                note(f"'{obj.name}' is exported without its video.")
            is_posed = obj in changes and obj not in skins and armature_of(obj)
            if solid and armature_of(obj) and not is_posed and instances.pop(obj, None):
                note(f"What '{obj.name}' instances is left out. Make its instances real.")
            if solid and not is_posed and obj not in instances and (binding := self._binding(obj)):
                rig, inside, bone = binding
                strays = [] if bone else _unweighted(obj, solid.mesh, rig)
                key = (rig, self.samples[obj].shown.tobytes())
                bodies.setdefault(key, []).append(CarriedMesh(obj, solid, inside, bone, strays))
            elif solid or obj in instances or obj.type in ("CAMERA", "LIGHT"):
                loose.append((obj, solid))
        for obj, solid in loose:
            self._add_loose(obj, solid, instances.get(obj, []))
        armatures = self._armatures([(rig, parts) for (rig, _), parts in bodies.items()])
        for done, ((rig, _), parts) in enumerate(bodies.items()):
            progress(0.5 + done / len(bodies) / 2)
            self._add_body(rig, parts, armatures[done])
        bpy.data.batch_remove(old)
        # The bake's keys and meshes are large.
        bpy.data.orphans_purge(do_recursive=True)  # pyright: ignore[reportCallIssue]
        for obj, name in self._names.items():
            obj.name = name
            if obj.type in ("MESH", "ARMATURE") and obj.data.users == 1:
                obj.data.name = name

    def _binding(self, obj: Any) -> tuple[Any, Array, str] | None:
        """The armature that carries it, and the rest of a `CarriedMesh`."""
        own = self.samples[obj]
        if rig := armature_of(obj):
            row = _clearest(own)
            return rig, np.linalg.pinv(self.samples[rig].world[row]) @ own.world[row], ""
        for rig, bone in bones_near(obj):
            held = self.samples[rig]
            carried = held.world @ held.pose[:, rig.pose.bones.find(bone)]
            inside = np.linalg.pinv(carried[own.shown]) @ own.world[own.shown]
            drift = carried[own.shown] @ inside[0] - own.world[own.shown]
            if np.abs(drift).max() * self.metres < _RIGID:
                return rig, np.array(rig.data.bones[bone].matrix_local) @ inside[0], bone
        return None

    def _new(self, name: str, data: Any) -> Any:
        obj = bpy.data.objects.new("Export", data)
        self.context.scene.collection.objects.link(obj)
        self._names[obj] = name
        return obj

    def _world(self, obj: Any) -> Array:
        """(n, 4, 4) from its space in metres, to the world in metres."""
        world = self.samples[obj].world.copy()
        world[:, :3, 3] *= self.metres
        return world

    def _add_loose(self, obj: Any, solid: Solid | None, instances: list[Part]) -> None:
        own, world = self.samples[obj], self._world(obj)
        if obj.type in ("CAMERA", "LIGHT"):
            self._place(self._new(obj.name, obj.data), world, world[0])
            return
        # A slant cannot be keyed, so it goes into the mesh.
        row = _clearest(own)
        slant = np.linalg.inv(_composed(*_decomposed(world[[row]]))[0]) @ world[row]
        inside = slant @ _scaling(self.metres)
        new = self._new(obj.name, solid and solid.mesh)
        world = world @ np.linalg.pinv(slant)
        self._place(new, _shrunk(world, own.shown), world[row])
        if solid:
            self._shape(new, solid, inside)
        for part in instances:
            child, matrices = self._new(part.mesh.name, part.mesh), inside @ part.inside
            child.parent = new
            self._place(child, _shrunk(matrices, part.shown), matrices[part.shown.argmax()])

    def _size(self, rig: Any) -> float:
        """Its scale, such as an FBX's 0.01, which goes into its bones and meshes."""
        sizes = np.linalg.norm(self.samples[rig].world[:, :3, :3], axis=1)
        return float(sizes.mean(axis=1).max())

    def _armatures(self, bodies: list[tuple[Any, list[CarriedMesh]]]) -> list[Any]:
        """With only the bones that move something, and those that they hang from."""
        armatures = [self._new(rig.name, bpy.data.armatures.new("Export")) for rig, _ in bodies]
        if not armatures:
            return []
        layer = self.context.view_layer
        layer.update()
        for obj in layer.objects:
            obj.select_set(obj in self._names and obj.type == "ARMATURE")
        layer.objects.active = armatures[0]
        bpy.ops.object.mode_set(mode="EDIT")
        for new, (rig, parts) in zip(armatures, bodies, strict=True):
            holding, scale = {part.bone for part in parts}, self._size(rig) * self.metres
            used = [bone for bone in rig.data.bones if bone.use_deform or bone.name in holding]
            if any(bone.bbone_segments > 1 for bone in used):
                note(f"The bendy bones of '{rig.data.name}' are exported as straight ones.")
            kept = {each.name for bone in used for each in (bone, *bone.parent_recursive)}
            for bone in (each for each in rig.data.bones if each.name in kept):
                made = new.data.edit_bones.new(bone.name)
                made.head, made.tail = bone.head_local * scale, bone.tail_local * scale
                made.length = max(made.length, 0.001)  # Blender drops a bone with no length.
                made.align_roll(bone.matrix_local.col[2].xyz)
                made.parent = bone.parent and new.data.edit_bones[bone.parent.name]
            if any(part.strays for part in parts):
                new.data.edit_bones.new(_UNWEIGHTED).tail = (0, 0.1, 0)
        bpy.ops.object.mode_set(mode="OBJECT")
        return armatures

    def _add_body(self, rig: Any, parts: list[CarriedMesh], new: Any) -> None:
        size, first = self._size(rig), self.samples[parts[0].source]
        into = _scaling(size * self.metres)
        world = self._world(rig) @ _scaling(1 / size)
        posing = list(self._posing(rig, new, into, first.shown))
        self._place(new, world, world[_clearest(first)], posing)
        for part in parts:
            skin = self._new(part.source.name, part.solid.mesh)
            skin.parent = skin.modifiers.new("Armature", "ARMATURE").object = new
            self._shape(skin, part.solid, into @ part.inside)
            groups = skin.vertex_groups
            for group in [g for g in groups if part.bone or not _deforms(rig, g.name)]:
                groups.remove(group)
            if part.bone:
                groups.new(name=part.bone).add(range(len(skin.data.vertices)), 1, "REPLACE")
            elif part.strays:
                groups.new(name=_UNWEIGHTED).add(part.strays, 1, "REPLACE")

    def _posing(self, rig: Any, new: Any, into: Array, shown: Array) -> Iterator[Curve]:
        """Each bone is keyed against where its parent will truly be, so errors do not add up.

        The root bones shrink, and not the object, since USD binds skins by its first matrix.
        """
        poses, reached = self.samples[rig].pose, {}
        speck = _shrunk(np.tile(np.eye(4), (len(shown), 1, 1)), shown)
        for bone in new.data.bones:
            rest, moved = np.array(bone.matrix_local, np.float64), np.eye(4)[None]
            if old := rig.data.bones.get(bone.name):
                undo = _inverse(into @ np.array(old.matrix_local, np.float64))
                moved = into @ poses[:, rig.pose.bones.find(bone.name)] @ undo
            base = reached[bone.parent.name] @ rest if bone.parent else rest
            channels = _decomposed(_inverse(base) @ moved @ rest)
            reached[bone.name] = base @ _composed(*channels) @ _inverse(rest)
            if not bone.parent:
                channels = _decomposed(_inverse(rest) @ speck @ moved @ rest)
            path = f'pose.bones["{escape_identifier(bone.name)}"].'
            yield from _set(new.pose.bones[bone.name], path, bone.name, self.frames, channels)

    def _place(self, obj: Any, world: Array, whole: Array, more: Sequence[Curve] = ()) -> None:
        """One frame early, where the exporters read its matrix at rest, that is `whole`."""
        frames = np.append(self.frames[0] - 1, self.frames)
        channels = _decomposed(np.concatenate([whole[None], world]))
        curves = _set(obj, "", "Object Transforms", frames, channels)
        _animate(obj, self._names[obj], [*curves, *more])

    def _shape(self, obj: Any, solid: Solid, matrix: Array) -> None:
        solid.mesh.transform(Matrix(matrix.tolist()))
        if np.linalg.det(matrix) < 0:
            solid.mesh.flip_normals()
        if not solid.shapes:
            return
        obj.shape_key_add(name="Basis", from_mix=False)
        curves = []
        for name, (positions, values) in solid.shapes.items():
            block = obj.shape_key_add(name=name, from_mix=False)
            block.points.foreach_set("co", transformed(positions, matrix).astype("f").ravel())
            block.slider_min, block.slider_max = min(values.min(), 0), max(values.max(), 1)
            curves.append(Curve(block.path_from_id("value"), 0, "Face", _keys(self.frames, values)))
        _animate(solid.mesh.shape_keys, self._names[obj], curves)


def _deforms(rig: Any, name: str) -> bool:
    return name in rig.data.bones and rig.data.bones[name].use_deform


def _unweighted(obj: Any, mesh: Any, rig: Any) -> list[int]:
    groups = {each.index for each in obj.vertex_groups if _deforms(rig, each.name)}
    strays = []
    for vertex in mesh.vertices:
        for each in vertex.groups:
            if each.weight and each.group in groups:
                break
        else:
            strays.append(vertex.index)
    return strays


def _shrunk(matrices: Array, shown: Array) -> Array:
    return np.where(shown[:, None, None], matrices, matrices @ _scaling(_SPECK))


def _clearest(samples: Samples) -> int:
    """The first frame at which it shows at its full size."""
    volume = np.abs(np.linalg.det(samples.world)) * samples.shown
    return int(np.argmax(samples.shown & (volume >= 0.99 * volume.max())))


def _inverse(matrices: Array) -> Array:
    """Of (..., 4, 4) transforms. numpy's takes milliseconds for each call on a busy machine."""
    axes, result = matrices[..., :3, :3], np.zeros(matrices.shape)
    rows = np.cross(axes[..., [1, 2, 0]], axes[..., [2, 0, 1]], axis=-2).swapaxes(-1, -2)
    rows /= (rows[..., 0, :] * axes[..., 0]).sum(axis=-1)[..., None, None]
    result[..., :3, :3], result[..., :3, 3:] = rows, -rows @ matrices[..., :3, 3:]
    result[..., 3, 3] = 1
    return result


def _scaling(factor: float) -> Array:
    return np.diag([factor, factor, factor, 1.0])


def _decomposed(matrices: Array) -> tuple[Array, Array, Array]:
    """(n, 4, 4) as locations, quaternions and scales."""
    axes = matrices[:, :3, :3]
    scale = np.linalg.norm(axes, axis=1)
    flat = (scale < 1e-12).any(axis=1)
    scale = np.maximum(scale, _SPECK / 100) * np.where(np.linalg.det(axes) < 0, -1, 1)[:, None]
    turns = np.where(flat[:, None, None], np.eye(3), axes * np.sign(scale)[:, None])
    return matrices[:, :3, 3], rotations.continuous(rotations.from_matrix(turns)), scale


def _composed(location: Array, rotation: Array, scale: Array) -> Array:
    matrices = np.tile(np.eye(4), (len(location), 1, 1))
    matrices[:, :3, :3] = rotations.to_matrix(rotation) * scale[:, None]
    matrices[:, :3, 3] = location
    return matrices


def _set(
    owner: Any, prefix: str, group: str, frames: Array, channels: tuple[Array, ...]
) -> list[Curve]:
    """Set an object's or a bone's transform, and return the curves of what changes."""
    owner.rotation_mode, curves = "QUATERNION", []
    for name, rows in zip(("location", "rotation_quaternion", "scale"), channels, strict=True):
        setattr(owner, name, rows[0])
        if np.ptp(rows, axis=0).max() > _STILL:
            curves += [
                Curve(prefix + name, i, group, _keys(frames, v)) for i, v in enumerate(rows.T)
            ]
    return curves


def _keys(frames: Array, values: Array) -> Keys:
    """Not stepped, or glTF would step too."""
    return Keys(frames, values.astype(np.float32), np.zeros(len(frames), np.float32))


def _animate(owner: Any, name: str, curves: list[Curve]) -> None:
    if curves:
        write_curves(action := new_action(name, owner), curves)
        for curve in curves_in(action):  # A sample takes a fifth of a key's memory.
            first, last = map(round, curve.range())
            curve.convert_to_samples(first, last + 1)
        assign_action(owner.animation_data_create(), action)
