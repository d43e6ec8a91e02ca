"""Find the objects that the author has animated to move, deform or vanish."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import bpy

from ...base.animation_data import curves_played_by
from ...base.stamps import baked_channels
from .particles import is_lively, is_weather, sources_of
from .references import node_trees, used_by_modifiers
from .transparency import Dial, dials_read

_PLACING = ("location", "rotation_", "scale", "delta_", "hide_render", "constraints", "pose.")
_PHYSICS = ("CLOTH", "SOFT_BODY", "DYNAMIC_PAINT", "EXPLODE", "PARTICLE_INSTANCE")
_TIMED = (*_PHYSICS, "MESH_CACHE", "MESH_SEQUENCE_CACHE", "WAVE", "BUILD")
_TIMED_NODES = ("INPUT_SCENE_TIME", "SIMULATION_OUTPUT")
_INSTANCING = ("INSTANCE_ON_POINTS", "COLLECTION_INFO", "GEOMETRY_TO_INSTANCE")


def own_curves(owner: Any) -> Iterator[Any]:
    """The F-curves that a datablock plays, but for a bake's."""
    data = owner.animation_data
    strips = [strip for track in data.nla_tracks for strip in track.strips] if data else []
    for user in (data, *strips):
        if user and user.action:
            baked = baked_channels(user.action)
            yield from (
                c for c in curves_played_by(user) if (c.data_path, c.array_index) not in baked
            )


def animated_paths(owner: Any, asking: frozenset[Any] = frozenset()) -> Iterator[str]:
    if getattr(owner, "animation_data", None) is None:
        return
    yield from (curve.data_path for curve in own_curves(owner))
    for curve in owner.animation_data.drivers if owner not in asking else ():
        if _follows_time(curve.driver, asking | {owner}):
            yield curve.data_path


def _follows_time(driver: Any, asking: frozenset[Any]) -> bool:
    """Many drivers only tie a model's measures together."""
    scripted = driver.type == "SCRIPTED"
    if scripted and ("frame" in driver.expression or not driver.is_simple_expression):
        return True
    for variable in driver.variables:
        for target in variable.targets:
            block, path = target.id, target.data_path
            if variable.type == "SINGLE_PROP" and path.startswith('["'):
                if any(map(path.startswith, animated_paths(block, asking))):
                    return True
            elif path.startswith("data.") or _may_change(block, asking):
                return True
    return False


def _may_change(block: Any, asking: frozenset[Any]) -> bool:
    if not isinstance(block, bpy.types.Object) or block.constraints or block.rigid_body:
        return True
    carried = block.parent is not None and _may_change(block.parent, asking)
    return carried or block.pose is not None or any(animated_paths(block, asking))


def is_keyed(owner: Any) -> bool:
    """Whether the author has animated anything at all of this datablock."""
    return any(animated_paths(owner))


def comes_and_goes(obj: bpy.types.Object) -> bool:
    return "hide_render" in animated_paths(obj)


def moves_itself(obj: Any) -> bool:
    """By keys, drivers, constraints or physics of its own."""
    falls = obj.rigid_body is not None and obj.rigid_body.type == "ACTIVE"
    return (
        falls or bool(obj.constraints) or any(p.startswith(_PLACING) for p in animated_paths(obj))
    )


def _moves(obj: Any) -> bool:
    return obj is not None and (moves_itself(obj) or _is_led(obj) or _moves(obj.parent))


def _is_led(obj: Any) -> bool:
    """An armature whose bones follow other objects that are animated."""
    constraints = (each for bone in obj.pose.bones for each in bone.constraints) if obj.pose else ()
    targets = {getattr(each, "target", None) for each in constraints} - {None, obj}
    return any(moves_itself(target) for target in targets)


def deforms(obj: Any, asking: frozenset[Any] = frozenset()) -> bool:
    """Whether its vertices or instances move inside it, or its materials clear or shift it."""
    if obj is None or obj in asking or obj.type in ("EMPTY", "CAMERA", "LIGHT", "ARMATURE"):
        return False
    shapes = (obj.data, getattr(obj.data, "shape_keys", None))
    if any(each and is_keyed(each) for each in shapes) or turning_dials(obj):
        return True
    if not obj.modifiers and not isinstance(obj.data, bpy.types.Curve):
        return False
    if any(path.startswith("modifiers[") for path in animated_paths(obj)):
        return True
    if any(_runs_by_itself(each) for each in obj.modifiers if each.show_render):
        return True
    in_world = (getattr(each, "texture_coords", "") == "GLOBAL" for each in obj.modifiers)
    if any(in_world) and _moves(obj):
        return True
    for block in used_by_modifiers(obj):
        if not isinstance(block, bpy.types.Object):
            if is_keyed(block) or any(node.type in _TIMED_NODES for node in _nodes(block)):
                return True
        elif block != obj and (_moves(block) or _moves(obj) or deforms(block, asking | {obj})):
            return True
    return False


def turning_dials(obj: Any) -> list[Dial]:
    """The animated settings that say how clear its materials are, and how they displace it."""
    found = []
    for material in {slot.material: 0 for slot in obj.material_slots if slot.material}:
        trees = node_trees(material.node_tree)
        paths = {block: set(animated_paths(block)) for block in (obj, *trees)}
        nodes = (node for tree in trees for node in tree.nodes if node.type == "TEX_COORD")
        if any(paths.values()) or _moves(obj) or any(_moves(node.object) for node in nodes):
            for owner, name in dials_read(material, bpy.context.scene.render.engine):
                own = owner or obj
                keyed = (own.path_from_id(name) if owner else name) in paths.get(own.id_data, ())
                found += [(own, name)] * (_moves(own) if name == "matrix_world" else keyed)
    return found


def moving_particles(obj: Any) -> list[Any]:
    """Its systems whose objects move, come or go."""
    systems = (
        m.particle_system for m in obj.modifiers if m.type == "PARTICLE_SYSTEM" and m.show_render
    )
    shown = (each for each in systems if sources_of(each.settings) and not is_weather(each))
    return [
        each for each in shown if is_lively(each) or any(map(is_keyed, _drawn_on(each.settings)))
    ]


def _drawn_on(settings: Any) -> list[Any]:
    return [settings, *(slot.texture for slot in settings.texture_slots if slot and slot.texture)]


def gains_instances(obj: Any) -> bool:
    """Whether it may come to have instances that it has not now."""
    trees = (node_trees(each.node_group) for each in obj.modifiers if each.type == "NODES")
    nodes = any(node.type in _INSTANCING for tree in chain(*trees) for node in _nodes(tree))
    instances = nodes or obj.instance_type in ("VERTS", "FACES")
    return bool(moving_particles(obj)) or (instances and deforms(obj))


def _nodes(block: Any) -> Iterator[Any]:
    """Those that lead anywhere."""
    return (link.from_node for link in getattr(block, "links", ()))


def _runs_by_itself(modifier: Any) -> bool:
    if modifier.type == "FLUID":
        return modifier.fluid_type == "DOMAIN" and modifier.domain_settings.domain_type == "LIQUID"
    return modifier.type in _TIMED


def is_simulated(obj: Any) -> bool:
    """By physics of its own, so that where it is depends on the frames that were played before."""
    if obj.rigid_body is not None and obj.rigid_body.type == "ACTIVE":
        return True
    trees = (node_trees(each.node_group) for each in obj.modifiers if each.type == "NODES")
    zones = (node.type == "SIMULATION_OUTPUT" for tree in chain(*trees) for node in tree.nodes)
    emits = any(map(is_lively, moving_particles(obj)))
    return emits or any(each.type in _PHYSICS for each in obj.modifiers) or any(zones)


def has_physics(scene: bpy.types.Scene) -> bool:
    return bool(scene.rigidbody_world) or any(map(is_simulated, scene.objects))


def is_animated(obj: bpy.types.Object | None) -> bool:
    """It or a parent moves, or it deforms. What a bake has keyed does not count."""
    return obj is not None and (_moves(obj) or deforms(obj))
