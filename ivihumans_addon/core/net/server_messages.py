"""The forms of the server's messages."""

from typing import Any

from .forms import Form, list_of, number, one_of, record, whole
from .protocol import Breach
from .requests import COUNT

_MOST_LISTED = 200_000


def _label(value: Any) -> str:
    """The host's names are whatever Blender allows."""
    if not isinstance(value, str) or len(value) > 2000:
        raise Breach("must be text")
    return value.encode(errors="replace").decode().replace("\0", "")


def _fields(optional: dict[str, Form] | None = None, **needed: Form) -> Form:
    return record(needed, optional or {}, closed=False)


def _many(form: Form) -> Form:
    return list_of(form, 0, _MOST_LISTED)


_REAL = number(-1e30, 1e30)
NOTICES = {
    "welcome": _fields(name=_label, lockstep=one_of(True, False)),
    "result": _fields({"id": COUNT}, request=_label, outcome=_label, reason=_label),
    "holding": _fields({"agent": _label}, control=_label),
    "percepts": _fields(step=COUNT, heard=_many(_fields()), events=_many(_fields())),
    "said": _fields(agent=_label, text=_label, seconds=_REAL),
    "company": _fields(
        clients=_many(_fields({"agent": _label}, name=_label, objects=_many(_label)))
    ),
    "world": _fields(
        agents=_many(_fields(name=_label, id=whole(0, 2**63 - 1), height=_REAL)),
        objects=_many(
            _fields(name=_label, centre=list_of(_REAL, 3, 3), movable=one_of(True, False))
        ),
        pieces=_many(
            _fields(
                object=COUNT,
                shape=COUNT,
                colour=list_of(_REAL, 4, 4),
                matrix=list_of(_REAL, 12, 12),
            )
        ),
    ),
}
UNKNOWN_NOTICE = _fields()  # A later server may say more.
