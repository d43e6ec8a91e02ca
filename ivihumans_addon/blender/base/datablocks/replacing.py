"""Replace and delete what baked objects use, such as materials and node trees, losing no edit."""

import json
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import bpy

from ..animation_data import baked_action
from ..stamps import BAKED, ROLE, STOCK, UNWATCHED
from .aside import ASIDE, FOR_GOOD, WAITING, keep
from .merging import merge
from .states import AS_MADE, State, as_made, changes, differences, record, state_of

_PASSED_ON = "ivihumans_passed_on"  # a digest of the edited state that a successor took over
_PACKED = "ivihumans_packed"  # on an image: a digest of the file that the bake packed
SHARED = bpy.types.Material | bpy.types.NodeTree
_WATCHED = SHARED | bpy.types.Armature


def held_by(block: Any) -> set[Any]:
    """What the bake made for this datablock to use."""
    return {each for each in _pointers(block) if each and BAKED in each and ROLE not in each}


def _pointers(block: Any) -> Iterator[Any]:
    for owner in (block, getattr(block, "shape_keys", None)):
        if hasattr(owner, "animation_data"):
            yield baked_action(owner)
    yield from getattr(block, "materials", ())
    if isinstance(block, bpy.types.Object):
        yield block.data
        yield from (slot.material for slot in block.material_slots if slot.link == "OBJECT")
        yield from (getattr(modifier, "node_group", None) for modifier in block.modifiers)
    elif isinstance(block, bpy.types.Collection):
        yield from (*block.objects, *block.children)
    elif isinstance(block, SHARED):
        yield block.get(STOCK)
        tree: Any = getattr(block, "node_tree", block)
        for node in tree.nodes if tree else ():
            yield from (getattr(node, name, None) for name in ("node_tree", "image"))
            yield from (each.default_value for each in node.inputs if each.type == "OBJECT")


def with_groups(tree: Any) -> set[Any]:
    """A node tree, and the bake's groups inside it."""
    inner = (each for each in held_by(tree) if isinstance(each, bpy.types.NodeTree))
    return {tree}.union(*map(with_groups, inner))


def is_edited(block: Any) -> bool:
    """Of a material or a node tree, with its groups."""
    return any(AS_MADE in each and changes(each) for each in with_groups(block))


def record_image(image: Any) -> None:
    """Pack an image that the bake has made, and note its content."""
    image.pack()
    image[BAKED], image[_PACKED] = True, str(zlib.crc32(image.packed_file.data))


def is_painted(image: Any) -> bool:
    """Or unpacked, to be worked on elsewhere."""
    if image.is_dirty or not image.packed_file:
        return True
    return _PACKED in image and image[_PACKED] != str(zlib.crc32(image.packed_file.data))


def _digest(block: Any) -> str:
    return str(zlib.crc32(json.dumps(state_of(block)).encode()))


def _wiring(state: State) -> list[Any]:
    return [value for path, value in state.items() if path.endswith("links")]


def successor(old: Any, fresh: Any, known: dict[Any, Any]) -> Any:
    """The new bake's material or node tree, or a copy with the artist's edits of the old one.

    `known` has the answers so far, so that what was shared stays shared.
    """
    if old == fresh or AS_MADE not in fresh:
        return fresh
    if (old, fresh) not in known:
        known[old, fresh] = _successor(old, fresh, known)
    return known[old, fresh]


def _successor(old: Any, fresh: Any, known: dict[Any, Any]) -> Any:
    base, new = as_made(old), as_made(fresh)
    if not base:  # It is from before states were recorded: whatever differs may be the artist's.
        record(old, new | {"stock": state_of(old).get("stock")})
        old[UNWATCHED] = list(fresh.get(UNWATCHED, ()))
        return fresh
    if (
        isinstance(old, bpy.types.Material)
        and not differences(base, new)
        and held_by(old) == held_by(fresh)
    ):
        return old
    if not is_edited(old):
        return fresh
    if _wiring(base) != _wiring(new):
        return _with_settings(old, fresh)

    def resolve(target: Any, now: Any) -> Any:
        ours = now and isinstance(target, SHARED) and BAKED in target and BAKED in now
        return successor(now, target, known) if ours else target

    merged = old.copy()
    merged.use_fake_user = False
    merge(fresh, merged, base, resolve)
    if state_of(old)["name"] == base["name"]:
        merged.name = new["name"]
    for mark in (ASIDE, _PASSED_ON):
        merged.pop(mark, None)
    for mark in {STOCK, AS_MADE} & set(fresh.keys()):
        merged[mark] = fresh[mark]
    if "stock" not in changes(old):
        old[_PASSED_ON] = _digest(old)
    return merged


def _with_settings(old: Any, fresh: Any) -> Any:
    """Of edits to a material that is built another way, only those outside its nodes carry over."""
    edits = changes(old) - {"name"}
    settings = [path for path in edits if path in old.bl_rna.properties]
    if not (settings and isinstance(old, bpy.types.Material)):
        return fresh
    merged = fresh.copy()
    for name in settings:
        setattr(merged, name, getattr(old, name))
    if len(settings) == len(edits):
        old[_PASSED_ON] = _digest(old)
    return merged


def discard(blocks: Iterable[Any]) -> None:
    """Delete these, with whatever the bake made that only they used."""
    doomed = set(blocks)
    held = {each for block in doomed for each in held_by(block)} - doomed
    if doomed:
        bpy.data.batch_remove(list(doomed))
    discard_unused(held)


def discard_unused(blocks: Iterable[Any]) -> None:
    """Delete those that nothing uses. What the artist has edited is set aside instead."""
    waiting = set(blocks)
    while unused := {block for block in waiting if not block.users}:
        waiting -= unused
        for block in [each for each in unused if isinstance(each, _WATCHED) and AS_MADE in each]:
            if changes(block) and block.get(_PASSED_ON) != _digest(block):
                # A material is found again by its name.
                found = as_made(block)["name"] == block.name and block.id_type == "MATERIAL"
                keep(block, WAITING if found else FOR_GOOD)
                unused.remove(block)
        for image in [each for each in unused if each.id_type == "IMAGE" and is_painted(each)]:
            if image.is_dirty:
                image.pack()  # or saving the file would lose the paint
            keep(image, FOR_GOOD)
            unused.remove(image)
        waiting |= {each for block in unused for each in held_by(block)} - unused
        bpy.data.batch_remove(list(unused))
