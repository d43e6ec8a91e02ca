"""Digests of how the set, and what features watch, change while a run plays the scene.

A few frames are tried, which catches any cause. Keys are read too, which catches what happens
between those frames. Physics cannot be tried out of order, so its settings stand for it.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import bpy
import numpy as np

from ...base.digests import Digester, unordered
from ...base.properties import settings_of
from ...base.properties.senses import is_smart
from ...base.restoring import go_to_frame
from ...base.stamps import BAKED
from ...base.units import in_metres, timeline
from ..feature import Watched
from ..scenery.animated import (
    deforms,
    is_animated,
    is_keyed,
    is_simulated,
    moving_particles,
    own_curves,
    turning_dials,
)
from ..scenery.particles import sources_of
from ..scenery.reading import SetReading
from ..scenery.references import node_settings, pointed_at, used_by_modifiers
from ..scenery.shapes import vertices_of
from ..senses.profiles import read_sets
from ..senses.tagging import held_values

_SAMPLES = 6
_ANIMATION = "the set's animation"
# Of data paths and settings that change only how things look, or what Blender's panels show.
_LOOKS = ("color", "hide_viewport", "hide_select", "show_", "display_", "visible_", "dof.")
_INTERFACE = ("show_", "open_", "is_", "name", "rna_type", "execution_time", "persistent_uid")
_INTERFACE += ("trail_count",)  # which opening a file changes
_NESTED = ("settings", "collision_settings", "effector_weights")


def motion_digests(
    context: Any, reading: SetReading, watched: Sequence[Watched], seconds: float, digest: Digester
) -> Iterator[tuple[str, int]]:
    """Each with the name of its part. The scene is at its first frame before and after."""
    scene, clock = context.scene, timeline(context.scene)
    span = (-settings_of(scene).pre_roll, seconds)
    moving = _moving(reading)
    steady = [obj for obj in moving if _is_steady(obj)]
    watched = [each for each in watched if all(map(_is_steady, each.objects))]
    for name, objects in ((_ANIMATION, moving), *((each.part, each.objects) for each in watched)):
        for block in _causes(objects):
            yield from ((name, digest(keys)) for keys in _keys(block, clock, span))
    if any(map(is_simulated, (b for b in _causes(moving) if isinstance(b, bpy.types.Object)))):
        yield _ANIMATION, digest(_physics(scene, clock, span, digest))
    plays = bool(steady) or any(
        is_animated(o) or is_keyed(o.data) for w in watched for o in w.objects
    )
    plays |= any(marker.camera for marker in scene.timeline_markers) and bool(watched)
    for number, time in enumerate(np.linspace(*span, _SAMPLES + 1).tolist()):
        if plays:
            go_to_frame(scene, round(clock.frame(time), 3))
        for state in _states(context, steady, reading.unit_scale):
            yield _ANIMATION, digest((number, state))
        yield from ((each.part, digest((number, each.at(time)))) for each in watched)
    if plays:
        scene.frame_set(scene.frame_start)


def _moving(reading: SetReading) -> list[Any]:
    pieces = zip(reading.scenery.pieces, reading.origins, strict=True)
    uids = {uid for piece, origin in pieces if piece.animated for uid in origin[:2]}
    smart = (obj for obj in reading.thing_objects() if obj and is_smart(obj))
    uids |= {obj.session_uid for obj in smart if is_animated(obj) or _has_keyed_values(obj)}
    return [obj for obj in bpy.data.objects if obj.session_uid in uids]


def _has_keyed_values(obj: Any) -> bool:
    drivers = obj.animation_data.drivers if obj.animation_data else ()
    return any(each.data_path.startswith("ivihumans") for each in (*own_curves(obj), *drivers))


def _causes(objects: Iterable[Any]) -> list[Any]:
    """These, and every datablock whose animation reaches them."""
    found = list(dict.fromkeys(objects))
    known = set(found)
    for block in found:
        for cause in _direct_causes(block) if BAKED not in block else ():
            if cause is not None and cause not in known:
                known.add(cause)
                found.append(cause)
    return found


def _direct_causes(block: Any) -> Iterator[Any]:
    data = getattr(block, "animation_data", None)
    for curve in data.drivers if data else ():
        yield from (target.id for each in curve.driver.variables for target in each.targets)
    yield getattr(block, "shape_keys", None)
    if isinstance(block, bpy.types.Object):
        yield from (block.parent, block.data, *used_by_modifiers(block))
        yield from (owner.id_data for owner, _ in turning_dials(block))
        yield from (system.settings for system in moving_particles(block))
        for holder in (block, *(block.pose.bones if block.pose else ())):
            for constraint in holder.constraints:
                yield from pointed_at(constraint)


def _is_steady(obj: Any) -> bool:
    """Where it is at a frame depends neither on the frames before, nor on a bake."""
    causes = (each for each in _causes([obj]) if isinstance(each, bpy.types.Object))
    return not any(BAKED in each or is_simulated(each) for each in causes)


def _keys(block: Any, clock: Any, span: tuple[float, float]) -> Iterator[Any]:
    """Of each curve: the keys that bear on the run, in its seconds."""
    data = getattr(block, "animation_data", None)
    if data is None or BAKED in block:
        return
    strips = [s for track in data.nla_tracks if not track.mute for s in track.strips if not s.mute]
    dials = (
        [name for _, name in turning_dials(block)] if isinstance(block, bpy.types.Object) else []
    )
    for curve in own_curves(block):
        if curve.mute or (curve.data_path.startswith(_LOOKS) and curve.data_path not in dials):
            continue
        points = curve.keyframe_points
        keys, kinds = np.empty((3, len(points), 2), np.float32), np.empty(len(points), np.int32)
        for name, values in zip(("co", "handle_left", "handle_right"), keys, strict=True):
            points.foreach_get(name, values.ravel())
        points.foreach_get("interpolation", kinds)
        keys[..., 0] = clock.time(keys[..., 0])
        first, last = np.searchsorted(keys[0, :, 0], span)
        bearing = slice(None) if strips or curve.modifiers else slice(max(first - 1, 0), last + 1)
        # The handles that lead out of the run follow keys beyond it.
        inner = keys[1, bearing][1:], keys[2, bearing][:-1], kinds[bearing][:-1]
        yield curve.data_path.rpartition(".")[2], curve.array_index, keys[0, bearing], inner
    for strip in strips:
        if strip.action and BAKED not in strip.action and any(own_curves(block)):
            yield clock.time(strip.frame_start), clock.time(strip.frame_end), strip.scale


def _states(context: Any, objects: Sequence[Any], scale: float) -> Iterator[Any]:
    if not objects:
        return
    depsgraph, sets = context.evaluated_depsgraph_get(), read_sets(context.scene)
    deforming = {obj for obj in objects if deforms(obj)}
    for obj in objects:
        evaluated = obj.evaluated_get(depsgraph)
        shape = vertices_of(evaluated.data) if obj in deforming and obj.type == "MESH" else None
        values = held_values(obj, sets) if is_smart(obj) else None
        yield in_metres(evaluated.matrix_world, scale), obj.hide_render, shape, values
    for each in depsgraph.object_instances if deforming else ():
        if each.is_instance and each.parent.original in deforming:
            yield in_metres(each.matrix_world, scale), np.array(each.object.bound_box)


def _physics(scene: Any, clock: Any, span: tuple[float, float], digest: Digester) -> Any:
    parts = []
    for obj in (obj for obj in scene.objects if BAKED not in obj):
        field = obj.field if obj.field and obj.field.type != "NONE" else None
        collision = obj.collision if any(m.type == "COLLISION" for m in obj.modifiers) else None
        own = [obj.rigid_body, obj.rigid_body_constraint, field, collision]
        if is_simulated(obj):
            own += obj.modifiers
        if any(own):
            keys = frozenset(digest(each) for each in _keys(obj, clock, span))
            parts.append(digest((np.array(obj.matrix_basis), keys, [*map(_settings, own)])))
        for system in moving_particles(obj):
            sizes = [np.array(each.bound_box) * each.scale for each in sources_of(system.settings)]
            parts.append(digest((system.seed, _settings(system.settings), sizes)))
    gravity = np.array(scene.gravity) * scene.use_gravity
    return unordered(parts), gravity, _settings(scene.rigidbody_world)


def _settings(struct: Any) -> list[Any]:
    values = []
    for each in struct.bl_rna.properties if struct else ():
        name, value = each.identifier, getattr(struct, each.identifier)
        if isinstance(struct, bpy.types.ID) and name in bpy.types.ID.bl_rna.properties:
            continue
        if name in _NESTED:
            values.append(_settings(value))
        elif each.type not in ("POINTER", "COLLECTION") and not name.startswith(_INTERFACE):
            values.append(np.array(value) if getattr(each, "is_array", False) else value)
    if isinstance(struct, bpy.types.NodesModifier):
        values += [each for each in node_settings(struct) if isinstance(each, int | float)]
    return values
