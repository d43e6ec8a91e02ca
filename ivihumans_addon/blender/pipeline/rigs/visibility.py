"""Tell a character that is switched off as a whole from a spare part that is switched off in it."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import bpy

from ...base.keyframes.layering import value_before
from .armatures import SURFACES, is_skinned_to

Switches = frozenset[Any]  # those that hide an object: its own, and its collections'


class Showing(NamedTuple):
    """Of a character, in a render or in the viewport."""

    off: bool  # its body does not show
    spare: set[Any]  # the parts that would not, even if the body did


def in_render(scene: bpy.types.Scene, armature: Any, parts: list[Any]) -> Showing:
    """What any view layer renders counts."""
    layers = [layer for layer in scene.view_layers if layer.use] or scene.view_layers

    def closed(layer: Any) -> bool:
        return layer.collection.hide_render

    homes = [home for each in layers for home in _homes(each.layer_collection, closed)]
    return _showing(armature, parts, homes, lambda obj: value_before(obj, "hide_render"))


def in_viewport(view_layer: Any, armature: Any, parts: list[Any]) -> Showing:
    def closed(layer: Any) -> bool:
        return layer.hide_viewport or layer.collection.hide_viewport

    def hidden(obj: Any) -> bool:
        there = obj.name in view_layer.objects
        return value_before(obj, "hide_viewport") or (there and obj.hide_get(view_layer=view_layer))

    return _showing(armature, parts, list(_homes(view_layer.layer_collection, closed)), hidden)


def _homes(
    layer: Any, closed: Callable[[Any], bool], above: Switches = frozenset(), excluder: Any = None
) -> Iterator[tuple[Any, Switches]]:
    """Each collection, with its switches. Excluding one excludes those in it, as one switch."""
    above |= {("closed", layer.collection)} if closed(layer) else set()
    excluder = (excluder or ("excluded", layer.collection)) if layer.exclude else None
    yield layer.collection, above | ({excluder} - {None})
    for child in layer.children:
        yield from _homes(child, closed, above, excluder)


def _showing(
    armature: Any,
    parts: list[Any],
    homes: list[tuple[Any, Switches]],
    hidden: Callable[[Any], bool],
) -> Showing:
    def switches(obj: Any) -> Switches:
        own = (each for home, each in homes if home.objects.get(obj.name) == obj)
        around = min(own, key=len, default=frozenset())
        return around | ({"own"} if hidden(obj) else set())

    hiding, beside = {part: switches(part) for part in parts}, switches(armature)
    # The body is the least hidden of the sets of meshes that follow many of the bones.
    bones, followed = set(armature.data.bones.keys()), {}
    for part in (part for part in parts if part.type in SURFACES):
        names = part.vertex_groups.keys() if is_skinned_to(part, armature) else [part.parent_bone]
        followed.setdefault(hiding[part], set()).update(bones.intersection(names))
    most = max(map(len, followed.values()), default=0)
    bodies = [each for each, own in followed.items() if 2 * len(own) >= most]
    body = min(bodies, key=lambda each: (len(each), len(each - beside)), default=beside)
    return Showing(bool(body), {part for part in parts if not hiding[part] <= body})
