"""The diner's smart objects: what can be sensed of them, and what can be done with them."""

from math import radians
from typing import Any

import bpy

from ... import api
from ..furniture import COUNTER_HEIGHT, TABLE_HEIGHT
from .furnishing import COUNTER_FRONT

# Where plates wait on the counter. Two more start before the booth's customer, and on the side.
PICK_UP = [(0.62 + 0.36 * number, COUNTER_FRONT + 0.2, COUNTER_HEIGHT) for number in range(5)]
ELSEWHERE = [(-3.42, 2.33, TABLE_HEIGHT), (1.98, 1.95, TABLE_HEIGHT)]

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
    "Strawberry shake": {"colour": "#f79bb4"},
}


def set_up(
    things: dict[str, bpy.types.Object],
    door: bpy.types.Object,
    benches: list[bpy.types.Object],
    seats: list[bpy.types.Object],
    plates: list[bpy.types.Object],
) -> None:
    for name, obj in things.items():
        api.tag(obj, **_PROPERTIES.get(name, {}))
    for objects, preset in ((door, "DOOR"), (benches, "BENCH"), (seats, "CHAIR"), (plates, "FOOD")):
        api.make_smart(objects, preset)

    # A customer orders, takes a plate, and eats it seated.
    line = [(-0.85, 3.95, 10), (-1.55, 4.2, -20), (-2.2, 4.55, -30)]
    till, slot = things["Till"], (0.0, 4.1, 0, radians(90))
    api.set_action(till, "Order", slots=[slot], duration=5, motion="TALK", effects=["ordered"])
    places = [(x, y, 0, radians(heading)) for x, y, heading in line]
    api.set_action(till, "Wait in line", kind="WAIT_IN_LINE", slots=places)
    meal = [("hunger", "=", 0), ("object.portions", "=", 0), "object.dirty"]
    for plate in plates:
        api.tag(plate, colour="#de9e4e", smell="burger", smell_strength=50)
        api.set_action(plate, "Pick up", conditions=["ordered", "object.portions"])
        needs = ["ordered", "seated", "object.portions"]
        api.set_action(plate, "Eat", duration=22, conditions=needs, effects=meal)
        api.set_action(plate, "Clear", kind="PICK_UP", conditions=["staff", "object.dirty"])
    api.set_state(plates[-1], dirty=1)

    # The staff clear a plate, have it filled at the hatch, and put it back on the counter.
    filled = [("carried.dirty", "=", 0), "carried.portions", "plated"]
    slot = (0.8, 5.9, 0, radians(90))
    api.set_action(
        things["Order"], "Refill", slots=[slot], conditions=["carried.dirty"], effects=filled
    )
    api.set_action(
        things["Counter"],
        "Serve",
        kind="PUT_DOWN",
        slots=[(*place, 0) for place in PICK_UP],
        conditions=["plated"],
        effects=[("plated", "=", 0), ("chores", "=", 0)],
    )
