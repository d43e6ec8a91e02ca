"""Tell which baked things the artist has added to, changed or pointed at."""

from collections.abc import Collection
from typing import Any

import bpy

from ...base.animation_data import baked_action
from ...base.datablocks.aside import shelves
from ...base.datablocks.replacing import held_by, is_edited
from ...base.datablocks.states import AS_MADE, changes, drivers_of, record
from ...base.keyframes.edits import is_reworked
from ...base.keyframes.layering import SHELVED
from ...base.stamps import BAKED, ROLE
from .ledger import data_of, key_of

_ONLOOKERS = bpy.types.WindowManager | bpy.types.Screen | bpy.types.WorkSpace


def worked_on(objects: Collection[Any]) -> set[Any]:
    """Those of the bake's objects that hold some of the artist's work."""
    if not objects:
        return set()
    blocks = {obj: [obj, *data_of(obj)] for obj in objects}
    users = bpy.data.user_map(subset=[block for own in blocks.values() for block in own])
    return {
        obj
        for obj, own in blocks.items()
        if any(_is_foreign(user, block, obj) for block in own for user in users[block])
        or any(map(_is_changed, own))
        or any(is_edited(each) for each in held_by(obj) if isinstance(each, bpy.types.NodeTree))
    }


def _is_changed(block: Any) -> bool:
    action = baked_action(block)
    is_keyed = SHELVED in block or (action and (action.use_fake_user or is_reworked(action)))
    return bool(AS_MADE not in block or is_keyed or changes(block))


def _is_foreign(user: Any, block: Any, obj: Any) -> bool:
    """Whether it is by the artist's doing that `user` points at a block of a baked object."""
    if isinstance(user, bpy.types.Scene):
        drivers = [each.driver for each in drivers_of(user, "").values()]
        targets = {each.id for d in drivers for v in d.variables for each in v.targets}
        markers = {each.camera for each in user.timeline_markers} | {user.camera}
        return block in targets | markers or user.collection.objects.get(block.name) == block
    if isinstance(user, bpy.types.Collection):
        worlds = [scene.rigidbody_world for scene in bpy.data.scenes if scene.rigidbody_world]
        return BAKED not in user and all(user != world.collection for world in worlds)
    if isinstance(user, bpy.types.Object):
        if user.get(ROLE):
            return key_of(user).agent != key_of(obj).agent
        return block != user.data or block == obj  # a linked duplicate keeps its mesh anyway
    if isinstance(user, bpy.types.Key | bpy.types.Armature | bpy.types.Mesh) and BAKED in user:
        return False  # a copied character's own drivers
    return not isinstance(user, _ONLOOKERS) and user not in data_of(obj)


def tidy_collections(scene: bpy.types.Scene) -> None:
    """Remove the bake's collections that are empty, but for those that the artist has set up."""
    for shelf in shelves(scene):
        if not (shelf.objects or shelf.children):
            bpy.data.collections.remove(shelf)
    for each in list(scene.collection.children):
        is_empty = BAKED in each and not (each.library or each.objects or each.children)
        if is_empty and each.users == 1 and not _is_set_up(scene, each):
            bpy.data.collections.remove(each)


def _is_set_up(scene: bpy.types.Scene, collection: Any) -> bool:
    plain = bpy.data.collections.new("IViHumans Bake")
    record(plain)
    collection[AS_MADE] = plain[AS_MADE]
    bpy.data.collections.remove(plain)
    layers = [each.layer_collection.children[collection.name] for each in scene.view_layers]
    return bool(changes(collection)) or any(
        each.exclude or each.holdout or each.indirect_only for each in layers
    )
