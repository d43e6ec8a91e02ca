"""The forms of a client's messages."""

from typing import Any

from .forms import Form, Message, list_of, number, one_of, read, record, text, whole
from .protocol import CONTROLS, PARTS, ROLES, VERSION, Breach, Close

TASKS = ("act", "answer", "walk", "stop", "look", "use", "drop", "say", "gesture", "signal")

NAME = text(256)
TOKEN = text(256)
COORDINATE = number(-1e6, 1e6)
POINT = list_of(COORDINATE, 3, 3)
COUNT = whole(0, 2**31 - 1)


def _place(value: Any) -> Any:
    return NAME(value) if isinstance(value, str) else POINT(value)


def _rotation(value: Any) -> tuple[float, ...]:
    quaternion = list_of(number(-1.01, 1.01), 4, 4)(value)
    if abs(sum(each**2 for each in quaternion) - 1) > 0.05:
        raise Breach("must be a quaternion of length 1")
    return quaternion


def _request(needed: dict[str, Form] | None = None, **optional: Form) -> Form:
    return record(needed or {}, {"id": COUNT, **optional})


def _walk(value: Any) -> Message:
    walk = _request(to=_place, direction=list_of(COORDINATE, 2, 3), speed=number(0.05, 7))(value)
    if (walk["to"] is None) == (walk["direction"] is None):
        raise Breach("needs either to or direction")
    return walk


def _parameters(value: Any) -> Message:
    """Only the server knows its verbs, so what does not suit one is refused, and is no breach."""
    if not isinstance(value, dict) or len(value) > 32:
        raise Breach("must be an object of at most 32 fields")
    forms: dict[type, Form] = {str: text(1000), bool: one_of(True, False)}
    return {NAME(name): forms.get(type(each), COORDINATE)(each) for name, each in value.items()}


_ACTION = record(
    {"verb": text(64)},
    {
        "actors": list_of(NAME, 1, 8),
        "subject": NAME,
        "points": list_of(POINT, 1, 1000),
        "seconds": number(0, 86_400),
        "parameters": _parameters,
    },
)

REQUESTS = {
    "take": _request(
        agent=NAME,
        control=one_of(*CONTROLS),
        parts=list_of(one_of(*PARTS), 1, len(PARTS)),
        every=whole(0, 240),
    ),
    "control": _request({"control": one_of(*CONTROLS)}),
    "release": _request(),
    "done": record({"step": COUNT}, {}),
    "act": _request({"action": _ACTION}, after=COUNT),
    "answer": _request({"action": COUNT, "accepts": one_of(True, False)}),
    "walk": _walk,
    "stop": _request(),
    "look": _request(at=_place),
    "use": _request({"object": NAME}, action=NAME, seconds=number(0, 86_400)),
    "drop": _request(),
    "say": _request({"text": text(1000)}),
    "gesture": _request({"name": one_of("wave", "nod", "point")}, at=_place),
    "signal": _request({"name": text(64)}, values=list_of(COORDINATE, 0, 16)),
    "watch": _request(radius=number(0, 1e6), centre=POINT),
    "grab": _request({"object": NAME}),
    "move": _request({"object": NAME, "position": POINT}, rotation=_rotation),
    "let_go": _request({"object": NAME}),
}

HELLO = record({"protocol": COUNT, "token": TOKEN}, {"name": text(64), "role": one_of(*ROLES)})


def read_hello(source: str | bytes) -> Message:
    """The version comes first, since another version's hello may have other fields."""
    if isinstance(source, bytes):
        raise Breach("The first message must be a hello.")
    spoken = read(source, {"hello": record({"protocol": COUNT}, {}, closed=False)})["protocol"]
    if spoken != VERSION:
        raise Breach(f"This server speaks protocol {VERSION}, not {spoken}.", Close.VERSION)
    return read(source, {"hello": HELLO})
