"""List, read, change, reorder and remove whatever the API adds.

Each kind of thing declares one `Listing` beside the call that adds it. Its keywords are those of
that call. One is stored in the property of its name, unless the listing gives a `Field` for it.
"""

import inspect
import re
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple, ParamSpec, TypeVar

import bpy

from ...core.problems import AuthoringError
from .arguments import assign, check_name, check_options, plain_value
from .changes import note_layout_change
from .keywords import require_keywords
from .properties.rows import Rows
from .versions import claim

_Owner = ParamSpec("_Owner")
_Item = TypeVar("_Item", "Row", bpy.types.Object)
_TOKEN = "ivihumans_row"


class Field(NamedTuple):
    """How to read and store a keyword. Both get the stored row, or the object."""

    read: Callable[[Any], Any]
    store: Callable[[Any, Any], object] | None = None  # None: it goes to the listing's `setter`


def optional(name: str, switch: str) -> Field:
    """For a row's property that counts only while a switch is on. None turns that off."""

    def store(group: Any, value: Any) -> None:
        store_settings(
            group, {switch: value is not None} | ({} if value is None else {name: value})
        )

    return Field(lambda group: getattr(group, name) if getattr(group, switch) else None, store)


def within(group_of: Callable[[Any], Any], inner: Field) -> Field:
    """The field of a group that a row or an object holds."""
    store: Any = inner.store
    return Field(
        lambda each: inner.read(group_of(each)), lambda each, to: store(group_of(each), to)
    )


def store_settings(group: Any, values: Mapping[str, Any], what: str = "Object") -> None:
    """Check all, then store all. A message names the row, or else the object or the scene."""
    name = values.get("name", group.name.strip() or group.id_data.name.strip())
    assign(group, check_options(group, what, name, values))


def store_given(group: Any, values: Mapping[str, Any], what: str) -> None:
    """For a call in which None changes nothing."""
    _require_editable(group.id_data)
    store_settings(group, {name: to for name, to in values.items() if to is not None}, what)


@dataclass(frozen=True, eq=False, kw_only=True)
class Listing(Generic[_Owner, _Item]):
    """A kind of thing. Called with their owner, it lists them."""

    every: ClassVar[list["Listing[..., Any]"]] = []

    find: Callable[_Owner, Iterable[Any]]  # gives objects or stored rows; its docstring is public
    noun: str
    add: Callable[..., Any]
    but: tuple[str, ...] = ()  # parameters of `add` that name the owner, or count only at first
    fields: Mapping[str, Field] = field(default_factory=dict)
    group: Callable[[Any], Any] = lambda stored: stored  # what holds the keywords with no field
    setter: Callable[..., object] | None = None  # takes those in place of plain storing
    check: Callable[[dict[str, Any]], object] | None = None  # of all its values, before a change
    remover: Callable[[Any], object] | None = None
    includes: Callable[[bpy.types.Object], bool] | None = None  # for a listing of objects
    in_order: bool = True  # whether a row's place in its stored list is its place in the listing
    active: str = ""  # the property with the index of a list's active row

    def __post_init__(self) -> None:
        self.every.append(self)

    def __call__(self, *owner: _Owner.args, **named: _Owner.kwargs) -> list[_Item]:
        found: list[Any] = list(self.find(*owner, **named))
        return found if self.includes else [self.row(each) for each in found]

    @property
    def keywords(self) -> list[str]:
        names = {**inspect.signature(self.add).parameters, **self.fields}
        return [name for name in names if name not in self.but]

    def row(self, stored: Any) -> Any:
        if _TOKEN not in stored:
            stored[_TOKEN] = uuid.uuid4().hex
        path = re.sub(r"\[\d+]", "", stored.path_from_id())
        return Row(self, stored.id_data, path, stored[_TOKEN])

    def append(self, holder: Any, name: str, values: Mapping[str, Any]) -> "Row":
        """Add a row to the end of a holder's list. If a value is refused, nothing is added."""
        _require_editable(holder.id_data)
        rows = getattr(holder, name)
        stored = rows.add()
        try:
            self.store(stored, values)
        except Exception:
            rows.remove(len(rows) - 1)
            raise
        if self.active:
            setattr(holder, self.active, len(rows) - 1)
        return self.row(stored)

    def read(self, stored: Any) -> dict[str, Any]:
        def value(name: str) -> Any:
            if name in self.fields:
                return self.fields[name].read(stored)
            return plain_value(getattr(self.group(stored), name))

        return {name: value(name) for name in self.keywords}

    def store(self, stored: Any, values: Mapping[str, Any]) -> None:
        """If one is refused, all stay as they were."""
        before, done = self.read(stored), []
        own = {name: each.store for name, each in self.fields.items() if each.store}
        rest = {name: value for name, value in values.items() if name not in own}
        try:
            if self.check:
                self.check(before | dict(values))
            for name in (name for name in own if name in values):
                own[name](stored, values[name])
                done.append(name)
            if self.setter is None:
                group = self.group(stored)
                is_named = self.includes or group.name or "name" in rest
                store_settings(group, rest, self.noun.capitalize() + ("" if is_named else " of"))
            elif rest:
                self.setter(stored, **rest)
        except Exception:
            for name in done:
                with suppress(AuthoringError):  # A row from a panel may have been incomplete.
                    own[name](stored, before[name])
            raise


ObjectListing = Listing[_Owner, bpy.types.Object]


@dataclass(frozen=True)
class Row:
    """A row of a list, such as a step or a gesture. Its keywords can be read as attributes.

    It stays the same row while others are added, moved and removed.
    """

    _listing: Listing[..., Any] = field(compare=False)
    _owner: bpy.types.ID
    _path: str  # from the owner to the list, with no indices, as they change
    _token: str

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._listing.keywords:
            raise AttributeError(name)
        return values_of(self)[name]

    def __repr__(self) -> str:
        with suppress(AuthoringError):
            return f"<{self._listing.noun} {values_of(self)}>"
        return f"<removed {self._listing.noun}>"


def _holders(group: Any, path: list[str]) -> Iterator[Any]:
    if not path:
        yield group
        return
    inner = getattr(group, path[0])
    for each in inner if isinstance(inner, bpy.types.bpy_prop_collection) else [inner]:
        yield from _holders(each, path[1:])


def _place(row: Row) -> tuple[Rows, int]:
    *path, name = row._path.split(".")
    with suppress(ReferenceError):
        for holder in _holders(row._owner, path):
            for index, stored in enumerate(getattr(holder, name)):
                if stored.get(_TOKEN) == row._token:
                    return Rows(holder, name, row._listing.active), index
    raise AuthoringError(f"This {row._listing.noun} has been removed. List them again.")


def stored_row(row: Row) -> Any:
    """It dangles once its list changes."""
    return _found(row)[1]


def _found(item: Any) -> tuple[Listing[..., Any], Any]:
    if isinstance(item, Row):
        rows, index = _place(item)
        return item._listing, rows.items[index]
    try:
        for listing in Listing.every if isinstance(item, bpy.types.Object) else ():
            if listing.includes and listing.includes(item):
                return listing, item
    except ReferenceError:
        raise AuthoringError("This object has been removed. List them again.") from None
    raise AuthoringError(
        f"{getattr(item, 'name', item)!r} is nothing that IViHumans adds. "
        "Give what an add call returned, or one from a list such as agents() or steps(agent)."
    )


def _require_editable(owner: Any) -> None:
    if owner.library:
        raise AuthoringError(f"'{owner.name}' is linked from another file. Change it there.")
    claim(bpy.context.scene)


def _edited(item: Any) -> tuple[Listing[..., Any], Any]:
    listing, stored = _found(item)
    _require_editable(stored.id_data)
    note_layout_change()
    return listing, stored


def values_of(item: Row | bpy.types.Object) -> dict[str, Any]:
    """The keywords of an `item` that was added or listed, with their values."""
    bpy.context.view_layer.update()
    listing, stored = _found(item)
    return listing.read(stored)


def change(item: Row | bpy.types.Object, /, **keywords: object) -> None:
    """Change an `item` that was added or listed. `keywords` are those of the call that adds one.

    If one is refused, nothing changes.
    """
    bpy.context.view_layer.update()
    listing, stored = _edited(item)
    require_keywords(f"The {listing.noun} of '{stored.id_data.name}'", keywords, listing.keywords)
    if isinstance(item, Row) and "name" in keywords:
        check_name(name := keywords["name"])
        if name != stored.name and name in _place(item)[0].items:
            raise AuthoringError(f"There is another {listing.noun} '{name}'. Choose a new name.")
    listing.store(stored, keywords)
    bpy.context.view_layer.update()


def remove(item: Row | bpy.types.Object) -> None:
    """Remove an `item` that was added or listed."""
    listing, stored = _edited(item)
    if listing.remover:
        listing.remover(stored)
    elif isinstance(item, Row):
        rows, index = _place(item)
        rows.remove(index)


def reorder(item: Row, index: int) -> None:
    """Move an `item` of a list, such as a step, to an `index`: 0 is first and -1 last."""
    if not (isinstance(item, Row) and item._listing.in_order):
        raise AuthoringError(f"The order of {_found(item)[0].noun}s cannot be changed.")
    rows, now = _place(item)
    count = len(rows.items)
    if not isinstance(index, int) or not -count <= index < count:
        raise AuthoringError(f"The index of a {item._listing.noun} is from 0 to {count - 1}.")
    _edited(item)
    rows.items.move(now, index % count)


RowListing = Listing[_Owner, Row]
