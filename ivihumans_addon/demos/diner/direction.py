"""The diner's authoring: what can be sensed, where people stop, and who goes where."""

from math import radians
from typing import Any

import bpy

from ... import api
from ..modelling import linear

PRE_ROLL = 2.5  # seconds

# What the smart objects hold. One that is not listed is just perceivable.
_PROPERTIES: dict[str, dict[str, Any]] = {
    "Jukebox": {"colour": "#ff9418", "loudness": 66, "frequency": 440},
    "Neon sign": {"colour": "#ff2438"},
    "Clock": {"colour": "#20c8ff"},
    "Gumball machine": {"colour": "#cf1f2e"},
    "Coffee machine": {"smell": "coffee", "smell_strength": 70},
    "Griddle": {"smell": "onions", "smell_strength": 80, "loudness": 50, "frequency": 5000},
    "Cherry pie": {"colour": "#cf1f2e", "smell": "cherry", "smell_strength": 45},
    "Lemon pie": {"colour": "#f5be28", "smell": "lemon", "smell_strength": 35},
    "Order": {"smell": "burger", "smell_strength": 50},
    "Burger and fries": {"colour": "#de9e4e", "smell": "burger", "smell_strength": 50},
    "Strawberry shake": {"colour": "#f79bb4"},
}

# Name: x, y, the way to face in degrees, and the seconds to stay.
_STOPS = {
    "At the griddle": (0.3, 8.3, 90, 1.5),
    "Plating up": (1.0, 7.5, -90, 3.0),
    "At the pass": (0.6, 5.85, 90, 1.5),
    "At the coffee": (2.7, 5.85, 90, 1.5),
    "Behind the till": (0.0, 5.5, -90, 3.5),
    "Paying": (-0.1, 4.0, 90, 2.0),
    "At the pies": (1.2, 3.6, 90, 1.5),
    "At the jukebox": (-1.8, 5.85, 160, 2.5),
    "Booth 1": (-2.65, 0.3, 180, 1.5),
    "Booth 2": (-2.7, 2.2, 180, 1.5),
    "Serving table 2": (1.85, 2.85, -60, 2.0),
    "Choosing a seat": (0.1, 1.85, -80, 2.0),
    "At the gumballs": (-3.4, 5.95, 90, 3.0),
}
_EXITS = {"Down the street": (-5.8, -3.3), "Washroom": (4.3, 3.2)}


def _look(body: str, age: int, hair: str, top: str, colour: int, **more: Any) -> dict[str, Any]:
    worn = {"top": top, "top_colour": linear(colour), "carries": "NONE"}
    return {"body": body, "age": age, "hair": hair, **worn, **more}


def _person(
    name: str,
    start: tuple[float, float, float],
    speed: float,
    route: list[str],
    look: dict[str, Any],
    **options: Any,
) -> None:
    """`start` is x, y and the heading in degrees."""
    x, y, heading = start
    agent = api.add_agent(name, (x, y, 0), radians(heading), speed, route, **options)
    api.set_look(agent, **look)


def tag(things: dict[str, bpy.types.Object]) -> None:
    for name, obj in things.items():
        api.tag(obj, **_PROPERTIES.get(name, {}))


def mark_key_locations() -> None:
    for name, (x, y, facing, seconds) in _STOPS.items():
        api.add_key_location(name, (x, y, 0), 0.3, facing=radians(facing), duration=seconds)
    for name, (x, y) in _EXITS.items():
        api.add_key_location(name, (x, y, 0), exit=True)


def cast() -> None:
    api.set_pre_roll(PRE_ROLL)
    rounds = ["Booth 2", "Serving table 2", "At the pass"]
    uniform = _look("FEMININE", 42, "BUN", "DRESS", 0xF28CA8, shoes="TRAINERS")
    _person("Flo", (-0.9, 5.6, -120), 1.15, rounds, uniform, loop=True)
    whites = _look("MASCULINE", 28, "QUIFF", "SHIRT", 0xE8E6E0, bottom="TROUSERS")
    _person("Sam", (1.6, 5.7, 0), 1.0, ["At the coffee", "Behind the till"], whites, loop=True)
    whites = _look("MASCULINE", 55, "BALD", "T_SHIRT", 0xE8E6E0, beard="MOUSTACHE", build=0.9)
    _person("Gus", (2.6, 7.7, 180), 0.9, ["Plating up", "At the griddle"], whites, loop=True)

    look = _look("FEMININE", 30, "BOB", "SWEATER", 0xE8B020, bottom="SKIRT", carries="SHOULDER_BAG")
    _person("Ana", (-5.7, 1.8, 90), 1.25, ["At the pies", "Washroom"], look)
    look = _look("MASCULINE", 22, "CURLY", "JACKET", 0x2F5DA8, bottom="JEANS")
    _person("Ben", (2.4, 3.3, 180), 1.1, ["At the jukebox", "Booth 2"], look)
    look = _look("FEMININE", 35, "PONYTAIL", "COAT", 0x3F8A5A)
    _person("Cleo", (4.2, 3.3, 180), 1.15, ["Paying", "Down the street"], look, delay=5.0)
    look = _look("MASCULINE", 68, "RECEDING", "SUIT", 0x8A6A4A, glasses="ROUND")
    _person("Walt", (-2.5, 4.6, -30), 0.85, ["Choosing a seat", "Booth 1"], look)
    look = _look("FEMININE", 10, "LONG", "HOODIE", 0xE86A2C, bottom="SHORTS")
    _person("Mia", (-1.6, -0.9, 90), 1.1, ["At the gumballs", "At the pies"], look, delay=1.5)
