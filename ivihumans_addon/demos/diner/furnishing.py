"""Where everything stands in the diner, and how it is lit."""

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


def seat_customers() -> None:
    """The booths, the tables and the stools."""
    bench, table, condiments = furniture.bench(), furniture.table(depth=0.66), props.condiments()
    for number, y in enumerate(BOOTHS, 1):
        table.place(f"Booth {number} table", (WEST + 0.65, y, 0))
        bench.place(f"Booth {number} north bench", (WEST + 0.66, y + 0.65, 0))
        bench.place(f"Booth {number} south bench", (WEST + 0.66, y - 0.65, 0), turn=180)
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
            chair.place(f"Table {number} chair", (*seat, 0), turn=angle - 90)
    stool = furniture.stool()
    for number in range(1, 6):
        stool.place(f"Stool {number}", (0.2 + 0.68 * number, COUNTER_FRONT - 0.25, 0))
    for x in (1.9, 3.3):
        condiments.place("Condiments", (x, COUNTER_FRONT + 0.48, COUNTER_HEIGHT))


def fit_out() -> dict[str, bpy.types.Object]:
    """The counter, the kitchen and the decoration. Returns what is worth a glance, by name."""
    props.counter(4.5).place("Counter", (COUNTER_START, COUNTER_FRONT, 0))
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
    cup.place("Cup", (2.3, COUNTER_FRONT + 0.18, COUNTER_HEIGHT))
    cup.place("Cup", (WEST + 0.95, BOOTHS[2] + 0.12, TABLE_HEIGHT))
    milkshake.place("Milkshake", (WEST + 0.65, BOOTHS[1] + 0.15, TABLE_HEIGHT))
    burger.place("Burger", (WEST + 0.95, BOOTHS[1] - 0.1, TABLE_HEIGHT))
    things = [
        (props.jukebox(), "Jukebox", (-2.65, NORTH - 0.34, 0)),
        (props.gumball_machine(), "Gumball machine", (-3.5, NORTH - 0.22, 0)),
        (props.coffee_machine(), "Coffee machine", (2.8, NORTH - 0.27, 0.9)),
        (props.griddle(), "Griddle", (-0.6, KITCHEN_END - 0.02, 0)),
        (props.till(), "Till", (0.0, *on_counter)),
        (props.pie_stand(RED), "Cherry pie", (1.2, *on_counter)),
        (props.pie_stand(YELLOW), "Lemon pie", (2.75, *on_counter)),
        (burger, "Order", (0.8, NORTH - 0.04, PASS_SILL + 0.05)),
        (burger, "Burger and fries", (TABLES[1][0] + 0.18, TABLES[1][1] - 0.02, TABLE_HEIGHT)),
        (milkshake, "Strawberry shake", (TABLES[0][0] + 0.15, TABLES[0][1] - 0.1, TABLE_HEIGHT)),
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
