"""Snapshots: a copy of all the mutable state that some objects reach, which is put back in place.

Nothing is declared as state: whatever can be reached through attributes and containers counts.
A class may have:

- `NOT_STATE`: names of attributes that are left alone, such as caches.
- `HISTORY`: names of lists, or of dictionaries of lists, whose items never change. Those are not
  looked into, so a long record costs little.
- `restored()`: called once everything is back.
"""

from collections import deque
from collections.abc import Iterable
from enum import Enum
from functools import cache, partial
from re import Pattern
from types import BuiltinFunctionType, CellType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

_OURS = __name__.rsplit(".", 2)[0]
_ATOMS = (
    *(type(None), int, float, complex, str, bytes, range, slice, frozenset, Enum, type, Pattern),
    *(np.generic, np.dtype, np.ufunc, BuiltinFunctionType, ModuleType),
)
_NODE = 200  # bytes that an object's copy takes, about


class NotDataError(TypeError):
    """Something in the state cannot be copied: a generator, a socket, or Blender's own data."""


class Snapshot:
    """Objects keep their identity, so views, aliases and bound methods stay as they are.

    A set may iterate in another order afterwards, so no result may depend on that order.
    """

    def __init__(self, roots: Iterable[object], constants: tuple[type, ...] = ()) -> None:
        """`constants` are classes that are not looked into."""
        self._arrays: list[tuple[np.ndarray, np.ndarray]] = []
        self._containers: list[tuple[Any, Any]] = []
        self._objects: list[tuple[object, dict[str, Any]]] = []
        self._streams: list[tuple[Any, Any]] = []
        self._cells: list[tuple[CellType, object]] = []
        self._seen, self._queue = set[int](), list(roots)
        readers: dict[type, Any] = {}
        while self._queue:
            node = self._queue.pop()
            if (kind := type(node)) not in readers:
                readers[kind] = None if issubclass(kind, constants) else self._reader(kind)
            if readers[kind] and id(node) not in self._seen:
                self._seen.add(id(node))
                readers[kind](node)
        self.size = _NODE * len(self._seen) + sum(copy.nbytes for _, copy in self._arrays)
        self.size += sum(8 * len(copy) for _, copy in self._containers)  # in bytes
        del self._seen, self._queue

    def _reader(self, kind: type) -> Any:
        if issubclass(kind, _ATOMS):
            return None
        for kinds, reader in (
            (np.ndarray, self._read_array),
            (tuple, self._queue.extend),
            ((list, deque, set, dict), self._read_container),
            (np.random.Generator, self._read_stream),
            ((FunctionType, MethodType, partial), self._read_function),
        ):
            if issubclass(kind, kinds):
                return reader
        if kind.__module__.startswith(_OURS) or hasattr(kind, "NOT_STATE"):
            return self._read_object
        raise NotDataError(f"A {kind.__module__}.{kind.__qualname__} cannot be checkpointed.")

    def _read_array(self, array: np.ndarray) -> None:
        if array.flags.writeable:
            self._arrays.append((array, array.copy()))

    def _read_container(self, container: Any) -> None:
        self._containers.append((container, _contents(container)))
        self._queue += container
        if isinstance(container, dict):
            self._queue += container.values()

    def _read_history(self, history: Any) -> None:
        self._seen.add(id(history))
        self._containers.append((history, _contents(history)))
        for value in history.values() if isinstance(history, dict) else ():
            if isinstance(value, list):
                self._read_history(value)

    def _read_stream(self, stream: np.random.Generator) -> None:
        self._streams.append((stream.bit_generator, stream.bit_generator.state))

    def _read_function(self, function: Any) -> None:
        if isinstance(function, MethodType):
            self._queue.append(function.__self__)
        elif isinstance(function, partial):
            self._queue += (function.func, *function.args, *function.keywords.values())
        elif (function.__module__ or "").startswith(_OURS):
            for cell in function.__closure__ or ():
                self._cells.append((cell, cell.cell_contents))
                self._queue.append(cell.cell_contents)

    def _read_object(self, obj: object) -> None:
        state, histories = _attributes(obj), getattr(obj, "HISTORY", ())
        if not getattr(getattr(obj, "__dataclass_params__", None), "frozen", False):
            self._objects.append((obj, state))
        for name in histories:
            self._read_history(state[name])
        self._queue += state.values()

    def restore(self) -> None:
        """It may be done any number of times."""
        for array, copy in self._arrays:
            array[...] = copy
        for container, contents in self._containers:
            container.clear()
            if isinstance(container, dict):
                for key, value in contents.items():
                    container[key] = value
            else:
                (container.update if isinstance(container, set) else container.extend)(contents)
        for stream, state in self._streams:
            stream.state = state
        for cell, contents in self._cells:
            cell.cell_contents = contents
        for obj, state in self._objects:
            for name in _attributes(obj).keys() - state.keys():
                delattr(obj, name)
            for name, value in state.items():
                setattr(obj, name, value)
        for obj, _ in self._objects:
            if hasattr(obj, "restored"):
                obj.restored()  # pyright: ignore[reportAttributeAccessIssue]


def _contents(container: Any) -> Any:
    if isinstance(container, dict):
        return dict(container.items())
    return set(container) if isinstance(container, set) else list(container)


def _attributes(obj: object) -> dict[str, Any]:
    state = dict(getattr(obj, "__dict__", ()))
    for name in _slots(type(obj)):
        state[name] = getattr(obj, name)
    for name in getattr(obj, "NOT_STATE", ()):
        state.pop(name, None)
    return state


@cache
def _slots(kind: type) -> list[str]:
    return [name for base in kind.__mro__ for name in vars(base).get("__slots__", ())]
