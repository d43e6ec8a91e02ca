"""Set work aside in the file when a bake has no place for it, and tell the artist its name."""

from collections.abc import Iterator
from typing import Any

import bpy

from ..properties import settings_of
from ..stamps import BAKED, ROLE

ASIDE = "ivihumans_aside"  # on what is set aside, with one of these two
WAITING, FOR_GOOD = "waiting", "for good"

_SHELF = "ivihumans_shelf"  # marks the collection
_HOMES = "ivihumans_homes"  # on an object in it: the collections that it was in
_AT_TOP = "ivihumans_at_top"  # and whether the scene's own was one, which cannot be pointed at
_MOST_NAMED = 12
_OPENINGS = {
    WAITING: "Your work is set aside until a bake has a place for it again:",
    FOR_GOOD: "Your changes, if any, may not all fit the new bake, so they are also set aside:",
}
_KINDS = {
    "objects": "object",
    "actions": "action",
    "meshes": "mesh",
    "armatures": "armature",
    "materials": "material",
    "images": "image",
    "node_groups": "node group",
    "sounds": "muted sound strip",
}


def bake_collection(scene: bpy.types.Scene, create: bool = True) -> Any:
    for collection in scene.collection.children_recursive:
        if BAKED in collection and not collection.library:
            return collection
    if not create:
        return None
    collection = bpy.data.collections.new("IViHumans Bake")
    collection[BAKED] = True
    scene.collection.children.link(collection)
    return collection


def shelves(scene: bpy.types.Scene) -> list[Any]:
    """The collections of objects that are set aside: one, or more after an append."""
    return [c for c in scene.collection.children_recursive if _SHELF in c and not c.library]


def keep(block: Any, how: str) -> None:
    """Have a datablock stay in the file, though nothing uses it."""
    block.use_fake_user, block[ASIDE] = True, how


def keep_copy(block: Any, name: str) -> None:
    """It is the artist's own from now on."""
    copy = block.copy()
    copy.name = f"{name} Set Aside"
    for each in filter(None, (copy, getattr(copy, "shape_keys", None))):
        for mark in [key for key in list(each.keys()) if key.startswith("ivihumans_")]:
            del each[mark]
    keep(copy, FOR_GOOD)


def _with_props(obj: Any) -> Iterator[Any]:
    """A hat would hang in the air without its wearer. Cameras and markers do not render."""
    yield obj
    for child in obj.children:
        if not (child.get(ROLE) or child.library):
            shows = child.type != "CAMERA" and settings_of(child).kind == "NONE"
            yield from (each for each in _with_props(child) if shows or each != child)


def shelve(scene: bpy.types.Scene, obj: Any, how: str = WAITING) -> None:
    """Move an object, with what hangs on it, to a collection that neither shows nor renders."""
    if not (shelf := next(iter(shelves(scene)), None)):
        shelf = bpy.data.collections.new("IViHumans Set Aside")
        shelf[_SHELF] = True
        bake_collection(scene).children.link(shelf)
    shelf.hide_viewport = shelf.hide_render = True
    for each in _with_props(obj):
        homes = [c for c in each.users_collection if _SHELF not in c and not c.library]
        homes = [c for c in homes if c == scene.collection or not c.is_embedded_data]
        if not homes:
            continue
        named = {str(n): home for n, home in enumerate(homes) if home != scene.collection}
        each[_HOMES], each[_AT_TOP], each[ASIDE] = named, scene.collection in homes, how
        if shelf not in each.users_collection:
            shelf.objects.link(each)
        for home in homes:
            home.objects.unlink(each)


def homes_of(scene: bpy.types.Scene, obj: Any) -> list[Any]:
    """The collections that an object is in, or was in before it was set aside."""
    if ASIDE not in obj:
        return list(obj.users_collection)
    return [*filter(None, obj[_HOMES].values()), *[scene.collection] * obj[_AT_TOP]]


def unshelve(scene: bpy.types.Scene, obj: Any) -> None:
    for each in [each for each in _with_props(obj) if ASIDE in each] if ASIDE in obj else ():
        homes = homes_of(scene, each)
        held = each.users_collection
        if all(_SHELF in collection for collection in held):  # or the artist has moved it since
            for home in homes:
                home.objects.link(each)
            if not {scene.collection, *scene.collection.children_recursive} & set(homes):
                bake_collection(scene).objects.link(each)
        for shelf in (collection for collection in held if _SHELF in collection):
            shelf.objects.unlink(each)
        for mark in (ASIDE, _HOMES, _AT_TOP):
            del each[mark]


class Report:
    """What is set aside from the making of this until `notes`."""

    def __init__(self) -> None:
        self._before = {(block.session_uid, block[ASIDE]) for _, block in _all_aside()}

    def notes(self) -> list[str]:
        found: dict[str, dict[str, list[Any]]] = {}
        for kind, block in _all_aside():
            if kind in ("material", "node group") and block.users > block.use_fake_user:
                block.use_fake_user = False  # a bake uses it again
                del block[ASIDE]
            elif (block.session_uid, block[ASIDE]) not in self._before:
                found.setdefault(block[ASIDE], {}).setdefault(kind, []).append(block)
        return [
            f"{_OPENINGS[how]} {'; '.join(_listed(*each) for each in kinds.items())}."
            for how, kinds in found.items()
        ]


def _listed(kind: str, blocks: list[Any]) -> str:
    blocks = sorted(blocks, key=lambda each: bool(getattr(each, "parent", None)))
    names = ", ".join(f"'{each.name}'" for each in blocks[:_MOST_NAMED])
    names += f" and {len(blocks) - _MOST_NAMED:,} more" * (len(blocks) > _MOST_NAMED)
    if kind == "object":
        names += f", in the hidden collection '{blocks[0].users_collection[0].name}'"
    return f"the {kind}{('es' if kind == 'mesh' else 's') * (len(blocks) > 1)} {names}"


def _all_aside() -> list[tuple[str, Any]]:
    blocks = ((kind, block) for name, kind in _KINDS.items() for block in getattr(bpy.data, name))
    return [(kind, block) for kind, block in blocks if ASIDE in block and not block.library]
