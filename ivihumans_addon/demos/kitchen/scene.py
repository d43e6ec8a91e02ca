"""The diner's kitchen, as in section 4.1 of Balint and Allbeck.

Two people come in. Selma fills her working memory by plain selection, and notices the hum of a
refrigerator that she cannot see. Lin weighs her senses together, and ignores it for the glasses
and cups. Then a pan burns and the telephone rings.
"""

from itertools import product
from math import radians

from ... import api
from ..diner import props
from ..finishes import BLACK, CHROME, CREAM, PASTRY, RED, STEEL, TEAL, WALNUT, WHITE, YELLOW
from ..modelling import Finish, Model, linear
from ..staging import add_camera, add_downlight, collection, frame_at, set_film

SECONDS = 12
PAN_BURNS, PHONE_RINGS = 6.0, 8.5  # seconds

_WEST, _EAST, _NORTH, _HEIGHT = -3.2, 3.3, 4.4, 2.7
_PANTRY = 1.9  # the x of the wall that hides the refrigerator
_WORKTOP = 0.9
_TILES = (Finish("Quarry tile", 0xA85C40, 0.6), Finish("Pale quarry tile", 0xC8845C, 0.6))
_GLASSES = (
    Finish("Ruby glass", 0xF0405A, 0.05, alpha=0.75),
    Finish("Amber glass", 0xFFB020, 0.05, alpha=0.75),
    Finish("Blue glass", 0x30A0FF, 0.05, alpha=0.75),
)


def build() -> None:
    set_film(SECONDS, sky=0x33404A, sky_strength=2.0)
    with collection("Room"):
        _build_room()
    with collection("Smart objects"):
        _lay_out_crockery()
        _install_appliances()
    with collection("Camera and lights"):
        for x, y in ((-1.5, 2.2), (1.0, 2.2), (2.6, 2.6)):
            add_downlight("Lamp", (x, y, _HEIGHT), 0.8, 22, 0xFFF0DC)
        add_camera((2.9, -3.2, 3.3), (0.1, 3.0, 0.85), lens=36)
    _cast()


def _build_room() -> None:
    floor = Model()
    for column, row in product(range(13), range(10)):
        x, y = _WEST + column / 2, _NORTH - 0.5 - row / 2
        corners = [(x, y, 0), (x + 0.5, y, 0), (x + 0.5, y + 0.5, 0), (x, y + 0.5, 0)]
        floor.faces(_TILES[(column + row) % 2], corners, [range(4)])
    api.set_walkable(floor.place("Floor"))
    walls = Model()
    for x, y in (
        ((_WEST - 0.12, _EAST), (_NORTH, _NORTH + 0.12)),
        ((_WEST - 0.12, _WEST), (1.2, _NORTH)),
        ((_PANTRY, _PANTRY + 0.12), (2.0, _NORTH)),
    ):
        walls.box(TEAL, x, y, (0, 1.2))
        walls.box(CREAM, x, y, (1.2, _HEIGHT))
    for z in (1.4, 1.8):
        walls.box(WALNUT, (-1.0, 1.6), (_NORTH - 0.26, _NORTH), (z - 0.035, z))
    walls.place("Walls")
    props.sideboard(1.1).place("Cupboard", (_WEST, _NORTH, 0))
    props.sideboard(3.0).place("Worktop", (_PANTRY - 3.0, _NORTH, 0))


def _lay_out_crockery() -> None:
    for number in range(6):
        glass, x = Model(), -0.75 + 0.42 * number
        glass.lathe(_GLASSES[number % 3], [(0.045, 0), (0.05, 0.02), (0.065, 0.2)], 12)
        placed = glass.place(f"Glass {number + 1}", (x, _NORTH - 0.14, 1.8))
        api.tag(placed, colour="material", see_through=True)
        cup, finish = Model(), (YELLOW, RED, TEAL)[number % 3]
        cup.lathe(finish, [(0.045, 0), (0.07, 0.05), (0.07, 0.13)], 12)
        cup.tube(finish, [(0.065, 0, 0.11), (0.115, 0, 0.08), (0.065, 0, 0.04)], 0.01)
        api.tag(cup.place(f"Cup {number + 1}", (x, _NORTH - 0.14, 1.4)), colour="material")
    pie = props.pie_stand(RED).place("Cherry pie", (0.1, _NORTH - 0.3, _WORKTOP))
    api.tag(pie, colour=linear(RED.colour), smell="cherry", smell_strength=30)
    burger = props.burger().place("Burger", (-0.6, _NORTH - 0.3, _WORKTOP))
    api.tag(burger, colour=linear(PASTRY.colour))


def _install_appliances() -> None:
    fridge = Model()
    fridge.box(WHITE, (-0.4, 0.4), (-0.7, 0), (0.05, 1.85), 0.07)
    fridge.box(BLACK, (-0.39, 0.39), (-0.705, -0.6), (1.29, 1.305))
    for z in ((0.8, 1.2), (1.38, 1.62)):
        fridge.box(CHROME, (-0.32, -0.28), (-0.75, -0.7), z, 0.01)
    placed = fridge.place("Refrigerator", (2.65, _NORTH - 0.05, 0))
    api.tag(placed, colour="material", loudness=52, frequency=100)

    stove = Model()
    stove.box(WHITE, (-0.48, 0.48), (-0.6, 0), (0, _WORKTOP - 0.02), 0.02)
    stove.box(BLACK, (-0.46, 0.46), (-0.56, -0.03), (_WORKTOP - 0.02, _WORKTOP))
    stove.box(BLACK, (-0.34, 0.34), (-0.61, -0.6), (0.22, 0.6))
    stove.box(CHROME, (-0.38, 0.38), (-0.65, -0.6), (0.67, 0.7))
    stove.box(STEEL, (-0.48, 0.48), (-0.5, 0), (1.85, 2.1), 0.03)
    api.tag(stove.place("Stove", (-1.6, _NORTH, 0)), colour="material")

    microwave = Model()
    microwave.box(STEEL, (-0.27, 0.27), (-0.38, 0), (0, 0.3), 0.015)
    microwave.box(BLACK, (-0.23, 0.12), (-0.385, -0.38), (0.05, 0.25))
    api.tag(microwave.place("Microwave", (1.3, _NORTH - 0.04, _WORKTOP)), colour="material")

    pan = Model()
    pan.lathe(RED, [(0.13, 0), (0.17, 0.06)])
    pan.cylinder(PASTRY, 0.15, (0.06, 0.063))
    pan.tube(BLACK, [(0.15, 0, 0.05), (0.4, 0, 0.08)], 0.014)
    placed = pan.place("Pan", (-1.7, _NORTH - 0.33, _WORKTOP), -50)
    api.tag(placed, colour="material", smell="onions", smell_strength=25)
    api.key_tag(placed, frame_at(PAN_BURNS), smell="burning", smell_strength=100)

    phone = Model()
    phone.box(YELLOW, (-0.08, 0.08), (-0.07, 0), (-0.13, 0.13), 0.02)
    phone.tube(
        BLACK, [(0, -0.08, -0.13), (0, -0.13, -0.07), (0, -0.13, 0.07), (0, -0.08, 0.13)], 0.025
    )
    placed = phone.place("Telephone", (-2.4, _NORTH, 1.45))
    api.tag(placed, colour="material", loudness=0, frequency=1500)
    api.key_tag(placed, frame_at(PHONE_RINGS), loudness=80)
    api.key_tag(placed, frame_at(PHONE_RINGS + 2), loudness=0)


def _cast() -> None:
    api.add_profile("Selection", combination="SELECTION")
    people = (("Lin", -0.5, "Human", 0xE8B020), ("Selma", 0.7, "Selection", 0x2F5DA8))
    for name, x, profile, colour in people:
        api.add_key_location(f"{name}'s place", (x, 2.4, 0), 0.2, facing=radians(90))
        agent = api.add_agent(name, (x - 1.2, 0.1, 0), radians(65), 0.9, [f"{name}'s place"])
        api.set_profile(agent, profile)
        api.set_look(agent, body="FEMININE", age=30, top_colour=linear(colour), carries="NONE")
