"""Evaluate a scene as a render would show it, although Python only has the viewport's depsgraph."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from ..bake.stamps import BAKED
from ..restoring import set_until_exit
from .animated import comes_and_goes


def rendered_objects(view_layer: bpy.types.ViewLayer) -> set[bpy.types.Object]:
    """The view layer's objects that a render includes at any frame, bakes apart."""
    return {
        obj
        for layer in _rendered_layers(view_layer.layer_collection)
        for obj in layer.collection.objects
        if (not obj.hide_render or comes_and_goes(obj)) and BAKED not in obj
    }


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

    def __init__(self, view_layer: bpy.types.ViewLayer, stack: ExitStack) -> None:
        self.objects = rendered_objects(view_layer)
        # Objects that the viewport normally lacks, or shows differently.
        self.altered = {obj for obj in self.objects if not obj.visible_get(view_layer=view_layer)}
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
        differs = getattr(owner, name) != value
        set_until_exit(self._stack, owner, name, value)
        return differs

    def _show_layers(self, layer: Any) -> None:
        for child in layer.children:
            if not child.collection.hide_render and BAKED not in child.collection:
                self._match(child, "hide_viewport", False)
                self._match(child.collection, "hide_viewport", False)
                self._show_layers(child)

    def _show(self, obj: bpy.types.Object) -> None:
        differences = [self._match(obj, "hide_viewport", False)]
        differences += [self._match(m, "show_viewport", m.show_render) for m in obj.modifiers]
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
def render_view(view_layer: bpy.types.ViewLayer) -> Iterator[RenderView]:
    view_layer.update()
    with ExitStack() as stack:
        stack.callback(view_layer.update)
        view = RenderView(view_layer, stack)
        view_layer.update()
        yield view
