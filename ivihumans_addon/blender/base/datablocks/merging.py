"""Three-way merge of settings: a kept datablock takes the new bake's, but for the artist's own."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import bpy

from .states import (
    MADE,
    State,
    custom_names,
    drivers_of,
    item_path,
    items_of,
    owned_struct,
    plain,
    plan_of,
    state_of,
)

# From what the new bake points at, and what is pointed at now: what is to be pointed at.
Resolve = Callable[[Any, Any], Any]


def merge(fresh: Any, kept: Any, base: State, resolve: Resolve) -> None:
    """`base` is the state in which the last bake left `kept`."""
    _Merge(base, state_of(kept), resolve).struct(fresh, kept, "")
    if isinstance(kept, bpy.types.Object):
        for number, (new, old) in enumerate(
            zip(fresh.material_slots, kept.material_slots, strict=False)
        ):
            theirs = plain(old.material) if old.link == "OBJECT" else None
            if "OBJECT" in (new.link, old.link) and theirs == base.get(f"material_slots[{number}]"):
                old.link = new.link
                if new.link == "OBJECT":
                    old.material = new.material


def copy_settings(source: Any, target: Any) -> None:
    """Between two structs of one type."""
    _Merge({}, {}, lambda new, _: new).struct(source, target, "")


class _Merge:
    def __init__(self, base: State, theirs: State, resolve: Resolve) -> None:
        self._base, self._theirs, self._resolve = base, theirs, resolve

    def _is_ours(self, path: str) -> bool:
        was, now = self._base.get(path), self._theirs.get(path)
        # A pointer is cleared when the baked thing that it points at is deleted.
        return was == now or (now is None and isinstance(was, str) and was.startswith(MADE))

    def _is_all_ours(self, path: str) -> bool:
        paths = self._base.keys() | self._theirs.keys()
        return all(self._is_ours(each) for each in paths if each.startswith(path))

    def struct(self, fresh: Any, kept: Any, prefix: str) -> None:
        if fresh.bl_rna.identifier != kept.bl_rna.identifier:
            return
        plan = plan_of(kept)
        # A driver's target takes only an ID of its type; setting a parent resets how it is held.
        self._values(fresh, kept, prefix, [n for n, _ in plan.values if n == "id_type"])
        for name in plan.pointers:
            new, old = getattr(fresh, name), getattr(kept, name)
            if self._is_ours(prefix + name) and (new := self._target(new, old, kept)) != old:
                _set(kept, name, new)
        self._values(fresh, kept, prefix, [name for name, _ in (*plan.values, *plan.arrays)])
        self._custom(fresh, kept, prefix)
        for name in plan.structs:
            if (new := owned_struct(fresh, name)) and (old := owned_struct(kept, name)):
                self.struct(new, old, f"{prefix}{name}.")
        for name in plan.lists:
            self._list(fresh, kept, name, prefix)
        if isinstance(kept, bpy.types.ID):
            self._drivers(fresh, kept, prefix)

    def _target(self, new: Any, old: Any, kept: Any) -> Any:
        if new is None or isinstance(new, bpy.types.ID):
            return new and self._resolve(new, old)
        try:  # a bone or a shape key of its own
            return kept.id_data.path_resolve(new.path_from_id())
        except ValueError:
            return old

    def _values(self, fresh: Any, kept: Any, prefix: str, names: list[str]) -> None:
        for name in names:
            new = getattr(fresh, name)
            if self._is_ours(prefix + name) and plain(new) != plain(getattr(kept, name)):
                _set(kept, name, new)

    def _custom(self, fresh: Any, kept: Any, prefix: str) -> None:
        for name in {*custom_names(fresh), *custom_names(kept)}:
            if not self._is_ours(item_path(prefix[:-1], name)):
                continue
            if name not in fresh:
                del kept[name]
            elif isinstance(new := fresh[name], bpy.types.ID):
                kept[name] = self._resolve(new, kept.get(name))
            elif plain(new) != plain(kept.get(name)):
                kept[name] = new

    def _list(self, fresh: Any, kept: Any, name: str, prefix: str) -> None:
        items, new, old = getattr(kept, name), *(items_of(s, name, prefix) for s in (fresh, kept))
        is_stack = name in ("modifiers", "constraints")
        for path in old.keys() - new.keys() if is_stack else ():
            if path in self._base and self._is_all_ours(path):
                items.remove(old[path])
        for place, (path, item) in enumerate(new.items()):
            if path in old:
                self.struct(item, old[path], path + ".")
            elif is_stack and path not in self._base and (added := _add(items, item)):
                self.struct(item, added, path + ".")
                if hasattr(items, "move"):
                    items.move(len(items) - 1, min(place, len(items) - 1))

    def _drivers(self, fresh: Any, kept: Any, prefix: str) -> None:
        new, old = drivers_of(fresh, prefix), drivers_of(kept, prefix)
        for path in filter(self._is_all_ours, new.keys() | old.keys()):
            data = kept.animation_data or kept.animation_data_create()
            if path in old and fresh != kept:
                data.drivers.remove(old[path])
            if path in new:
                curve = new[path]
                driver = (
                    curve if fresh == kept else data.drivers.from_existing(src_driver=curve)
                ).driver
                for target in (each for v in driver.variables for each in v.targets if each.id):
                    target.id = self._resolve(target.id, None)


def _add(stack: Any, like: Any) -> Any:
    if isinstance(like, bpy.types.Modifier):
        return stack.new(like.name, like.type)
    added = stack.new(like.type)
    added.name = like.name
    for _ in getattr(like, "targets", ()):
        added.targets.new()
    return added


def _set(struct: Any, name: str, value: Any) -> None:
    with suppress(AttributeError, TypeError):  # Blender does not offer it in this state
        setattr(struct, name, value)
