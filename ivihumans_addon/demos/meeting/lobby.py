"""The set: an office lobby with a reception desk, a lift and two armchairs."""

from itertools import product

import bpy

from ... import api
from ..finishes import BLACK, BRASS, GLASS, STEEL, WALNUT, WHITE
from ..furniture import potted_plant
from ..modelling import UPRIGHT, Finish, Model

WEST, EAST, SOUTH, NORTH, HEIGHT = -4.5, 5.5, -5.0, 4.0, 4.4
_DESK = 0.95  # metres high
_STONE = (Finish("Limestone", 0xB4AC9C, 0.3), Finish("Grey limestone", 0xA8A193, 0.3))
_PLASTER, _OAK = Finish("Plaster", 0xCBC6BB, 0.9), Finish("Oak", 0xB88C58, 0.45)
_WOOL, _RUG = Finish("Petrol wool", 0x2F6470, 0.95), Finish("Rug", 0x6F6A62, 1.0)
_CARD = Finish("Orange card", 0xE8661C, 0.6)


def build_room() -> None:
    floor = Model()
    for column, row in product(range(int(EAST - WEST)), range(int(NORTH - SOUTH))):
        x, y = WEST + column, SOUTH + row
        corners = [(x, y, 0), (x + 1, y, 0), (x + 1, y + 1, 0), (x, y + 1, 0)]
        floor.faces(_STONE[(column + row) % 2], corners, [range(4)])
    floor.box(_RUG, (0.5, 3.7), (0.0, 2.5), (0, 0.006))
    api.set_walkable(floor.place("Floor"))

    walls = Model()
    walls.box(_PLASTER, (WEST, EAST), (NORTH, NORTH + 0.15), (0, HEIGHT))
    walls.box(_PLASTER, (WEST - 0.15, WEST), (SOUTH, NORTH + 0.15), (0, HEIGHT))
    for slat in range(34):
        x = WEST + 0.1 + 0.11 * slat
        walls.box(_OAK, (x, x + 0.075), (NORTH - 0.04, NORTH), (0, HEIGHT))
    with walls.at((-2.5, NORTH - 0.05, 2.15), UPRIGHT):
        walls.text(WHITE, "RECEPTION", 0.3)
    walls.box(BLACK, (0.2, 1.6), (NORTH - 0.02, NORTH), (0, 2.25))
    for x in ((0.27, 0.895), (0.905, 1.53)):  # the lift's doors
        walls.box(STEEL, x, (NORTH - 0.03, NORTH), (0, 2.18))
    walls.box(BRASS, (1.75, 1.83), (NORTH - 0.02, NORTH), (1.05, 1.25))
    for finish, x in ((_WOOL, (2.6, 3.3)), (_CARD, (3.3, 3.6)), (_OAK, (3.6, 4.5))):
        walls.box(finish, x, (NORTH - 0.04, NORTH), (1.2, 2.4))
    walls.place("Walls")

    front = Model()
    for y in range(int(SOUTH), int(NORTH) + 1):
        front.box(BLACK, (EAST, EAST + 0.1), (y - 0.03, y + 0.03), (0, HEIGHT))
    front.box(GLASS, (EAST + 0.04, EAST + 0.05), (SOUTH, NORTH), (0, HEIGHT))
    front.place("Windows")


def _armchair() -> Model:
    model = Model()
    model.box(_WOOL, (-0.28, 0.28), (-0.27, 0.24), (0.3, 0.45), 0.04)
    with model.at((0, 0.27, 0.3), turn=(-9, 0, 0)):
        model.box(_WOOL, (-0.34, 0.34), (-0.05, 0.06), (0, 0.56), 0.04)
    for side in (-1, 1):
        model.box(_WOOL, (0.29 * side, 0.37 * side), (-0.22, 0.3), (0.3, 0.6), 0.03)
        for y in (-0.19, 0.26):
            model.tube(WALNUT, [(0.33 * side, 1.1 * y, 0), (0.3 * side, y, 0.31)], 0.017)
    return model


def furnish() -> tuple[list[bpy.types.Object], bpy.types.Object]:
    """Returns the two armchairs and the folder."""
    desk = Model()
    desk.box(WHITE, (-1.1, 1.1), (-0.3, 0.3), (0.08, _DESK - 0.04), 0.02)
    desk.box(BLACK, (-1.05, 1.05), (-0.25, 0.25), (0, 0.08))
    desk.box(WALNUT, (-1.14, 1.14), (-0.34, 0.34), (_DESK - 0.04, _DESK), 0.01)
    desk.place("Desk", (-2.7, 2.3, 0))
    table = Model()
    table.lathe(BLACK, [(0.17, 0), (0.17, 0.015), (0.02, 0.03), (0.02, 0.5)])
    table.cylinder(WALNUT, 0.3, (0.5, 0.53), 28)
    table.place("Side table", (2.1, 1.95, 0))
    plant = potted_plant()
    for x, y in ((-0.4, 3.5), (4.8, 3.4)):
        plant.place("Plant", (x, y, 0))

    armchair = _armchair()
    chairs = [
        armchair.place(f"{side} armchair", (x, 1.5, 0), turn)
        for side, x, turn in (("Left", 1.2, 48), ("Right", 3.0, -48))
    ]
    for chair in chairs:
        api.make_smart(chair, "CHAIR")
    card = Model()
    card.box(_CARD, (-0.115, 0.115), (-0.16, 0.16), (0, 0.014), 0.003)
    card.box(WHITE, (-0.07, 0.07), (0.04, 0.11), (0.014, 0.0145))
    folder = card.place("Folder", (-1.9, 2.12, _DESK), 90)
    api.set_action(folder, "Pick up", kind="PICK_UP", duration=1.4)
    return chairs, folder
