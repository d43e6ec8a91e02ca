"""Furnish and light the diner."""

import math

import bpy

from .. import furniture
from ..finishes import RED, TEAL, YELLOW
from ..furniture import COUNTER_HEIGHT, TABLE_HEIGHT
from ..staging import add_downlight, add_soft_light, add_sun
from . import props, signs
from .building import BOOTHS, HEIGHT, KITCHEN_END, NORTH, PASS_SILL, SOUTH, WEST

COUNTER_START, COUNTER_FRONT = -0.5, 4.45
TABLES = ((-1.2, 2.5), (2.25, 2.1))

_WARM = 0xFFF0DC


def seat_customers() -> tuple[list[bpy.types.Object], list[bpy.types.Object]]:
    """The booths, the tables and the stools. Returns the benches, and the single seats."""
    benches, seats = [], []
    bench, table, condiments = furniture.bench(), furniture.table(depth=0.66), props.condiments()
    for number, y in enumerate(BOOTHS, 1):
        table.place(f"Booth {number} table", (WEST + 0.65, y, 0))
        for side, offset, turn in (("north", 0.65, 0), ("south", -0.65, 180)):
            benches.append(
                bench.place(f"Booth {number} {side} bench", (WEST + 0.66, y + offset, 0), turn)
            )
        condiments.place("Condiments", (WEST + 0.2, y, TABLE_HEIGHT), turn=90)
    chair, table = furniture.chair(), furniture.round_table()
    for number, (x, y) in enumerate(TABLES, 1):
        table.place(f"Table {number}", (x, y, 0))
        condiments.place("Condiments", (x - 0.08, y + 0.15, TABLE_HEIGHT), turn=30)
        for angle in (15 * number, 15 * number + 180):
            seat = (
                x + 0.6 * math.cos(math.radians(angle)),
                y + 0.6 * math.sin(math.radians(angle)),
            )
            seats.append(chair.place(f"Table {number} chair", (*seat, 0), turn=angle - 90))
    stool = furniture.stool()
    for number, x in enumerate((2.9, 3.65), 1):
        seats.append(stool.place(f"Stool {number}", (x, COUNTER_FRONT - 0.33, 0)))
    condiments.place("Condiments", (3.3, COUNTER_FRONT + 0.48, COUNTER_HEIGHT))
    return benches, seats


def serve(places: list[tuple[float, float, float]]) -> list[bpy.types.Object]:
    """A plate at each place. The meal is its child, and so is what gets eaten."""
    plate, meal, plates = props.plate(), props.burger(on_plate=False), []
    for number, place in enumerate(places, 1):
        plates.append(plate.place(f"Plate {number}", place))
        meal.place("Burger and fries").parent = plates[-1]
    return plates


def fit_out() -> dict[str, bpy.types.Object]:
    """The counter, the kitchen and the decoration. Returns what is worth a glance, by name."""
    props.sideboard(5.2).place("Sideboard", (-0.5, NORTH - 0.02, 0))
    props.crockery_shelves(1.4).place("Shelves", (3.3, NORTH, 1.4))
    furniture.potted_plant().place("Plant", (WEST + 0.35, SOUTH + 0.4, 0))
    mains = {"Burger": 45, "Hot dog": 30, "Fries": 20}
    sweets = {"Cherry pie": 25, "Shake": 30, "Coffee": 10}
    signs.menu("GRILL", mains).place("Grill menu", (-1.35, NORTH, 2.62))
    signs.menu("SWEETS", sweets).place("Sweets menu", (4.0, NORTH, 2.5))
    signs.soda_cap().place("Soda sign", (WEST, 5.95, 2.62), turn=90)
    for label, x, z in ((RED, -4.0, 2.3), (YELLOW, -3.65, 1.9), (TEAL, -3.4, 2.45)):
        signs.record(label).place("Record", (x, NORTH, z))

    on_counter = (COUNTER_FRONT + 0.33, COUNTER_HEIGHT)
    burger, milkshake, cup = props.burger(), props.milkshake(), props.cup_of_coffee()
    cup.place("Cup", (WEST + 0.5, BOOTHS[2] + 0.12, TABLE_HEIGHT))
    milkshake.place("Milkshake", (WEST + 0.5, BOOTHS[1] + 0.15, TABLE_HEIGHT))
    things = [
        (props.jukebox(), "Jukebox", (-2.65, NORTH - 0.34, 0)),
        (props.gumball_machine(), "Gumball machine", (-3.5, NORTH - 0.22, 0)),
        (props.coffee_machine(), "Coffee machine", (2.8, NORTH - 0.27, 0.9)),
        (props.griddle(), "Griddle", (-0.6, KITCHEN_END - 0.02, 0)),
        (props.till(), "Till", (0.0, *on_counter)),
        (props.counter(4.5), "Counter", (COUNTER_START, COUNTER_FRONT, 0)),
        (props.pie_stand(RED), "Cherry pie", (1.7, NORTH - 0.3, 0.9)),
        (props.pie_stand(YELLOW), "Lemon pie", (3.9, NORTH - 0.3, 0.9)),
        (burger, "Order", (0.8, NORTH - 0.04, PASS_SILL + 0.05)),
        (milkshake, "Strawberry shake", (TABLES[0][0] + 0.05, TABLES[0][1] - 0.22, TABLE_HEIGHT)),
        (signs.neon("DINER", 0.4), "Neon sign", (1.2, NORTH, 2.52)),
        (signs.clock(), "Clock", (-2.65, NORTH, 2.35)),
    ]
    return {name: model.place(name, location) for model, name, location in things}


def light() -> None:
    lamp = furniture.pendant_lamp(0.85, RED)
    for y in BOOTHS:
        lamp.place("Pendant", (WEST + 0.75, y, HEIGHT))
        add_downlight("Pendant light", (WEST + 0.75, y, HEIGHT - 0.95), 0.25, 3, 0xFFD9A0)
    for x, y in ((-1.8, 4.8), (1.8, 4.8), (-1.5, 0.8), (2.2, 0.8)):
        add_downlight("Ceiling light", (x, y, HEIGHT - 0.05), 1.6, 20, _WARM)
    add_downlight("Kitchen light", (0.4, 7.9, HEIGHT - 0.05), 1.2, 20, 0xF0F6FF)
    add_soft_light("Light for faces", (1.2, -1.3, 2.1), (-0.5, 3, 1.3), 2.0, 22, _WARM)
    add_sun((0.85, 0.25, -0.46), 2.5, 0xFFE0B0)
