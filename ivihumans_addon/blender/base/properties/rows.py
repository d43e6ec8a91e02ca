"""The rows of stored lists: the active one, editing them, and names that tell them apart."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import bpy

from ..arguments import assign


def active_item(items: Any, index: int) -> Any:
    return items[index] if 0 <= index < len(items) else None


def unused_name(name: str, taken: Iterable[str]) -> str:
    taken, result, number = set(taken), name, 1
    while result in taken:
        number += 1
        result = f"{name} {number}"
    return result


class Rows:
    """A stored list, with the index of its active row if its owner keeps one."""

    def __init__(self, owner: Any, name: str, active: str = "") -> None:
        self._owner, self._active, self.items = owner, active, getattr(owner, name)

    @property
    def index(self) -> int:
        return getattr(self._owner, self._active) if self._active else len(self.items) - 1

    def add(self, **values: Any) -> Any:
        """After the active row. The new one becomes active."""
        index = max(min(self.index + 1, len(self.items)), 0)
        assign(self.items.add(), values)
        self.items.move(len(self.items) - 1, index)
        self._choose(index)
        return self.items[index]

    def remove(self, index: int | None = None) -> None:
        """By default the active row."""
        index = self.index if index is None else index
        if 0 <= index < len(self.items):
            self.items.remove(index)
            self._choose(self.index - (index < self.index))

    def move(self, by: int) -> None:
        """The active row, downwards, unless that is out of the list."""
        if all(0 <= index < len(self.items) for index in (self.index, self.index + by)):
            self.items.move(self.index, self.index + by)
            self._choose(self.index + by)

    def _choose(self, index: int) -> None:
        if self._active:
            setattr(self._owner, self._active, max(min(index, len(self.items) - 1), 0))


def replace_rows(items: Any, rows: Iterable[Mapping[str, Any]]) -> None:
    items.clear()
    for row in rows:
        assign(items.add(), row)


def copy_settings(source: Any, target: Any, but: Collection[str] = ()) -> None:
    """All that a property group stores, with its lists and the groups inside it."""
    for name in (each.identifier for each in source.bl_rna.properties):
        if name == "rna_type" or name in but or name.endswith("_shown"):
            continue
        value = getattr(source, name)
        if isinstance(value, bpy.types.bpy_prop_collection):
            copy_rows(value, getattr(target, name))
        elif isinstance(value, bpy.types.PropertyGroup):
            copy_settings(value, getattr(target, name))
        else:
            setattr(target, name, value)


def copy_rows(source: Any, target: Any) -> None:
    target.clear()
    for row in source:
        copy_settings(row, target.add())
