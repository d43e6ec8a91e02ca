"""Copy objects together, so that the copies refer to each other as the originals do."""

from collections.abc import Iterable
from typing import Any

import bpy

from ...base.keyframes.layering import copy_values_before
from ...base.stamps import BAKED


def duplicate(objects: Iterable[Any], with_data: Iterable[Any], into: Any) -> dict[Any, Any]:
    """The copy of each object, and of the data of those `with_data`, as before any bake."""
    copies = {obj: local_copy(obj) for obj in objects}
    for copy in copies.values():
        into.objects.link(copy)
    for obj in with_data:
        data = copies[obj].data = copies[obj.data] = local_copy(obj.data)
        if key := getattr(data, "shape_keys", None):
            copies[obj.data.shape_keys] = key
    for original, copy in copies.items():
        copy[BAKED] = True
        copy_values_before(original, copy)
        _retarget_drivers(copy, copies)
        if isinstance(copy, bpy.types.Object):
            _retarget_object(copy, copies)
    return copies


def local_copy(block: Any) -> Any:
    """A copy of a library override is one too, and would lose most changes on loading."""
    copy = block.copy()
    return copy.make_local(clear_liboverride=True) if copy.override_library else copy


def has_drivers(block: Any) -> bool:
    return bool(block and block.animation_data and block.animation_data.drivers)


def _retarget_drivers(owner: Any, copies: dict[Any, Any]) -> None:
    for curve in owner.animation_data.drivers if owner.animation_data else ():
        for target in (each for variable in curve.driver.variables for each in variable.targets):
            if target.id in copies:
                target.id = copies[target.id]


def _retarget_object(obj: Any, copies: dict[Any, Any]) -> None:
    if obj.parent in copies:  # Setting a parent resets how the object hangs from it.
        inverse, kind, bone = obj.matrix_parent_inverse.copy(), obj.parent_type, obj.parent_bone
        obj.parent, obj.parent_type, obj.parent_bone = copies[obj.parent], kind, bone
        obj.matrix_parent_inverse = inverse
    owners = (obj, *(obj.pose.bones if obj.pose else ()))
    constraints = [each for owner in owners for each in owner.constraints]
    targets = [each for constraint in constraints for each in getattr(constraint, "targets", ())]
    for holder in (*obj.modifiers, *constraints, *targets):
        for prop in holder.bl_rna.properties:
            settable = prop.type == "POINTER" and not prop.is_readonly
            if settable and (target := getattr(holder, prop.identifier)) in copies:
                setattr(holder, prop.identifier, copies[target])
