"""Evaluate a scene as a render would show it, although Python only has the viewport's depsgraph."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import bpy

from ...base.animation_data import set_value_at
from ...base.restoring import set_until_exit
from ...base.stamps import BAKED
from .animated import comes_and_goes, is_keyed
from .render_detail import moving_details, render_details


def rendered_objects(view_layer: bpy.types.ViewLayer) -> set[bpy.types.Object]:
    """The view layer's objects that a render includes at any frame, bakes apart."""
    return {
        obj
        for layer in _rendered_layers(view_layer.layer_collection)
        for obj in layer.collection.objects
        if (not obj.hide_render or comes_and_goes(obj)) and BAKED not in obj
    }


def with_instanced(objects: Iterable[Any]) -> set[bpy.types.Object]:
    """These, and the objects of the collections that they instance."""
    found, groups = list(objects), set()
    for obj in found:
        if (group := obj.instance_collection) and group not in groups:
            groups.add(group)
            found += group.all_objects
    return set(found)


def _rendered_layers(layer: Any) -> Iterator[Any]:
    if layer.collection.hide_render or BAKED in layer.collection:
        return
    # A collection can be included beneath an excluded one.
    if not layer.exclude:
        yield layer
    for child in layer.children:
        yield from _rendered_layers(child)


def _cutters(obj: Any) -> Iterator[bpy.types.Object]:
    """Its Boolean operands that are drawn as wires, even if the author left them to render."""
    for modifier in obj.modifiers:
        if modifier.type == "BOOLEAN":
            group = modifier.collection if modifier.operand_type == "COLLECTION" else None
            for operand in group.all_objects if group else [modifier.object]:
                if operand and operand.display_type in ("WIRE", "BOUNDS"):
                    yield operand


class RenderView:
    """While open, the viewport's depsgraph holds what a render does."""

    def __init__(self, view_layer: bpy.types.ViewLayer, stack: ExitStack, detailed: bool) -> None:
        """Unless it is `detailed`, modifiers and the like stay as the viewport has them."""
        self.objects = rendered_objects(view_layer)
        # Objects that the viewport normally lacks, and with them those that it shows differently.
        self.hidden = {obj for obj in self.objects if not obj.visible_get(view_layer=view_layer)}
        self.altered = set(self.hidden)
        self._scene: Any = view_layer.id_data
        self._detailed = detailed
        self._matched: set[tuple[Any, str]] = set()
        self.cutters: set[bpy.types.Object] = set()
        self._stack = stack
        self._contents: dict[bpy.types.Collection, set[bpy.types.Object]] = {}
        self._nested: dict[bpy.types.Collection, set[bpy.types.Object]] = {}
        self._show_layers(view_layer.layer_collection)
        for obj in self.objects:
            self._show(obj)
            if obj.hide_get(view_layer=view_layer):
                stack.callback(obj.hide_set, True, view_layer=view_layer)
                obj.hide_set(False, view_layer=view_layer)

    def _match(self, owner: Any, name: str, value: bool) -> bool:
        """Returns whether it differed. Objects may share the owner."""
        if getattr(owner, name) != value:
            self._matched.add((owner, name))
            _evaluate_anew(self._stack, owner)
            set_until_exit(self._stack, owner, name, value)
        return (owner, name) in self._matched

    def _show_layers(self, layer: Any) -> None:
        for child in layer.children:
            if not child.collection.hide_render and BAKED not in child.collection:
                self._match(child, "hide_viewport", False)
                self._match(child.collection, "hide_viewport", False)
                self._show_layers(child)

    def _show(self, obj: bpy.types.Object) -> None:
        if self._match(obj, "hide_viewport", False):
            self.hidden.add(obj)
        details = render_details(self._scene, obj) if self._detailed else ()
        differences = [obj in self.hidden, *(self._match(*detail) for detail in details)]
        self.cutters.update(_cutters(obj))
        if obj.is_instancer:
            shown = obj.show_instancer_for_render
            differences.append(self._match(obj, "show_instancer_for_viewport", shown))
        if any(differences):
            self.altered.add(obj)
        if obj.instance_type == "COLLECTION" and obj.instance_collection:
            self.contents(obj.instance_collection)

    def contents(self, collection: bpy.types.Collection) -> set[bpy.types.Object]:
        """The objects that render in an instance of this collection, nested instances' too."""
        if collection not in self._contents:
            found = self._contents[collection] = set()
            for obj in collection.objects:
                if not obj.hide_render and BAKED not in obj:
                    found.add(obj)
                    self._show(obj)
                    if obj.instance_type == "COLLECTION" and obj.instance_collection:
                        found |= self.contents(obj.instance_collection)
            for child in collection.children:
                if not child.hide_render:
                    found |= self.contents(child)
                    if self._match(child, "hide_viewport", False):
                        self.altered |= self.contents(child)
                        self.hidden |= self.contents(child)
        return self._contents[collection]

    def unrendered(self, collection: bpy.types.Collection) -> set[bpy.types.Object]:
        """The objects that the viewport may show in an instance of this, and a render does not."""
        if collection not in self._nested:
            found = self._nested[collection] = set(collection.all_objects)
            for obj in collection.all_objects:
                if obj.instance_type == "COLLECTION" and obj.instance_collection:
                    found |= self.unrendered(obj.instance_collection)
            found -= self.contents(collection)
        return self._nested[collection]


@contextmanager
def render_view(view_layer: bpy.types.ViewLayer, detailed: bool = True) -> Iterator[RenderView]:
    view_layer.update()
    with ExitStack() as stack:
        stack.callback(view_layer.update)
        view = RenderView(view_layer, stack, detailed)
        view_layer.update()
        yield view


def hold_details(stack: ExitStack, scene: bpy.types.Scene, objects: Iterable[Any]) -> None:
    """Until the stack closes, these objects are as a render has them, whatever the frame."""
    keyed = []
    for obj in objects:
        for owner, name, value in moving_details(scene, obj):
            if is_keyed(owner.id_data) or getattr(owner, name) != value:
                _evaluate_anew(stack, owner)
                stack.callback(
                    _put_back, owner.id_data, owner.path_from_id(name), getattr(owner, name)
                )
                setattr(owner, name, value)
        keyed += [obj.session_uid] if is_keyed(obj) else []

    def follow(*_arguments: Any) -> None:
        for obj in (obj for obj in bpy.data.objects if obj.session_uid in keyed):
            for detail in moving_details(scene, obj):
                if detail.differs:
                    setattr(*detail)

    if keyed:
        bpy.app.handlers.frame_change_post.append(follow)
        stack.callback(bpy.app.handlers.frame_change_post.remove, follow)


def _evaluate_anew(stack: ExitStack, owner: Any) -> None:
    """Now and when the stack closes, as Blender 5.2 does not when Python mutes a node."""
    if isinstance(owner, bpy.types.Node) and (tree := owner.id_data):
        tree.update_tag()
        stack.callback(tree.update_tag)


def _put_back(block: Any, path: str, value: Any) -> None:
    """The author may have deleted the object or its modifier meanwhile."""
    with suppress(ReferenceError):
        set_value_at(block, path, value)
