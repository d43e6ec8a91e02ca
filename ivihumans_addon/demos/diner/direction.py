"""The diner's people: what they want, and where they are when the film opens."""

from math import radians
from typing import Any

import bpy

from ... import api
from ..modelling import linear

PRE_ROLL = 16.0  # seconds
PLATE_DROPS = 190  # the frame

# Name: x, y, the way to face in degrees, and the seconds to stay.
_STOPS = {
    "At the griddle": (0.3, 8.3, 90, 1.5),
    "Plating up": (1.0, 7.5, -90, 3.0),
    "At the coffee": (2.7, 5.85, 90, 3.0),
    "Behind the till": (0.0, 5.5, -90, 0.0),
    "By the booths": (-2.4, 1.2, 150, 1.5),
    "By the tables": (0.8, 1.3, 60, 1.5),
}


def _look(body: str, age: int, hair: str, top: str, colour: int, **more: Any) -> dict[str, Any]:
    worn = {"top": top, "top_colour": linear(colour), "carries": "NONE"}
    return {"body": body, "age": age, "hair": hair, **worn, **more}


def _person(
    name: str,
    start: tuple[float, float, float],
    speed: float,
    look: dict[str, Any],
    profile: str = "Customer",
    **options: Any,
) -> bpy.types.Object:
    """`start` is x, y and the heading in degrees."""
    x, y, heading = start
    agent = api.add_agent(name, (x, y, 0), radians(heading), speed, **options)
    api.set_look(agent, **look)
    api.set_profile(agent, profile)
    return agent


def cast(spare_plate: bpy.types.Object) -> None:
    api.set_pre_roll(PRE_ROLL)
    for name, (x, y, facing, seconds) in _STOPS.items():
        api.add_key_location(name, (x, y, 0), 0.3, facing=radians(facing), duration=seconds)
    api.add_key_location("Inside", (-3.3, 5.7, 0))
    api.add_key_location("Down the street", (-5.8, -3.3, 0), exit=True)
    for profile in ("Customer", "Waiter", "Staff"):
        api.add_profile(profile)
        api.add_reaction(profile, "WATCH", event="DROPPED", seconds=2.5)
    _staff(spare_plate)
    _customers()


def _staff(spare_plate: bpy.types.Object) -> None:
    api.set_conduct("Waiter", knows_set=True)
    api.add_need("Waiter", "chores", start=100, rise=3000, feeling="on duty", explores=False)
    look = _look("FEMININE", 42, "BUN", "DRESS", 0xF28CA8, shoes="TRAINERS")
    rounds = ["By the booths", "By the tables", "At the coffee"]
    flo = _person("Flo", (4.2, 5.7, -90), 1.25, look, "Waiter", route=rounds, loop=True)
    api.set_state(flo, staff=1)
    api.add_step(flo, "GO_TO", "At the coffee")
    api.add_step(flo, "WAIT", frame=-135)
    api.add_step(flo, "USE", spare_plate, action="Clear")
    api.add_step(flo, "GO_TO", api.add_key_location("Wet floor", (0.4, 2.0, 0)), frame=PLATE_DROPS)
    api.add_step(flo, "DROP")
    api.add_step(flo, "LOOK_AT", spare_plate, seconds=1.5)
    look = _look("MASCULINE", 28, "QUIFF", "SHIRT", 0xE8E6E0, bottom="TROUSERS")
    _person("Sam", (0.3, 5.6, -90), 1.0, look, "Staff", route=["Behind the till"])
    look = _look("MASCULINE", 55, "BALD", "T_SHIRT", 0xE8E6E0, beard="MOUSTACHE", build=0.9)
    _person(
        "Gus",
        (2.6, 7.7, 180),
        0.9,
        look,
        "Staff",
        route=["Plating up", "At the griddle"],
        loop=True,
    )


def _customers() -> None:
    api.add_need("Customer", "hunger", start=(70, 95), rise=(0.5, 1.5))
    api.set_conduct("Customer", idle="LEAVE", patience=120)
    look = _look("MASCULINE", 68, "RECEDING", "SUIT", 0x8A6A4A, glasses="ROUND")
    api.set_state(_person("Walt", (-3.42, 2.8, -90), 0.9, look, delay=0.5), ordered=1)
    look = _look("FEMININE", 30, "BOB", "SWEATER", 0xE8B020, bottom="SKIRT")
    _person("Ana", (-1.2, 3.8, 0), 1.15, look)
    look = _look("MASCULINE", 22, "CURLY", "JACKET", 0x2F5DA8, bottom="JEANS")
    _person("Ben", (-2.3, 4.3, -10), 1.1, look)
    look = _look("FEMININE", 35, "PONYTAIL", "COAT", 0x3F8A5A)
    _person("Cleo", (-3.2, 5.7, -30), 1.15, look, delay=3.0)
    look = _look("FEMININE", 16, "LONG", "HOODIE", 0xE86A2C, bottom="SHORTS")
    _person("Mia", (-2.6, 5.9, -45), 1.1, look, delay=8.0)
    look = _look("MASCULINE", 40, "SHORT", "SWEATER", 0x7A3F8A, bottom="TROUSERS")
    api.add_step(_person("Omar", (-5.8, 8.5, -90), 1.2, look, delay=15.0), "GO_TO", "Inside")
    arrivals = api.add_entrance("Passers-by", (-5.8, 13, 0), rate=1.5, duration=600, speed=1.2)
    api.set_profile(arrivals, "Customer")
    api.add_step(arrivals, "GO_TO", "Inside")
