"""A game of tag among hedges, after section 4.2 of the whiteboard paper.

The hunters, in red, scan a long and narrow field. The prey scan a short one that is wide and
reaches behind them. So a hunter picks its prey out from afar, and is noticed only when close.
Whoever is caught is out, and walks off by the gate.
"""

from itertools import pairwise
from math import cos, radians, sin

from ... import api
from ..finishes import GREEN, WALNUT, WHITE
from ..modelling import Finish, Model, arc, linear
from ..staging import add_camera, add_sun, collection, set_film

SECONDS = 12

_HALF_WIDTH, _HALF_DEPTH = 10.0, 7.0
_LAWNS = (Finish("Mown lawn", 0x8CB85C, 0.9), Finish("Lawn mown back", 0x7EAC52, 0.9))
_MEADOW, _GRAVEL = Finish("Meadow", 0x6C9848, 0.9), Finish("Gravel", 0xD8CCAC, 0.9)
_HEDGE = Finish("Hedge", 0x2F6E34, 0.8)
# Each one's middle, its length, and its turn in degrees. They are taller than anyone.
_HEDGES = ((-5.0, 3.2, 3.6, 20), (0.6, 4.0, 3.0, 90), (5.6, 2.4, 3.4, -30), (-1.5, -0.6, 2.2, 75))
_HUNTERS = ((-9.0, 2.0, -30), (9.0, 6.0, -135))
_PREY = (
    *((-3.5, 5.3), (-2.8, 1.2), (-0.5, 1.5), (0.5, -2.5), (2.0, 1.0)),
    *((2.2, 4.3), (4.5, -1.0), (6.5, -3.0), (-4.0, -4.0), (1.5, -5.0)),
)


def build() -> None:
    set_film(SECONDS, sky=0xA9D4F5, sky_strength=0.9)
    with collection("Garden"):
        _lay_out_garden()
    with collection("Camera and lights"):
        add_sun((0.5, 0.45, -0.75), 3.0, 0xFFF2DC)
        add_camera((0, -15, 9), (0, -1.3, 0), lens=27)
    api.add_key_location("Gate", (0, _HALF_DEPTH + 9, 0), 1.0, exit=True)
    _cast()


def _lay_out_garden() -> None:
    lawn, meadow, fence = Model(), Model(), Model()
    for stripe in range(10):
        x = _HALF_WIDTH * (stripe / 5 - 1)
        lawn.box(
            _LAWNS[stripe % 2], (x, x + _HALF_WIDTH / 5), (-_HALF_DEPTH, _HALF_DEPTH), (-0.1, 0)
        )
    lawn.box(_GRAVEL, (-0.7, 0.7), (_HALF_DEPTH, _HALF_DEPTH + 10), (-0.1, 0))
    api.set_walkable(lawn.place("Lawn"))
    meadow.box(_MEADOW, (-60, 60), (-20, 60), (-0.2, -0.01))
    meadow.place("Meadow")
    x, y = _HALF_WIDTH, _HALF_DEPTH
    corners = [(0.8, y), (x, y), (x, -y), (-x, -y), (-x, y), (-0.8, y)]
    for (x0, y0), (x1, y1) in pairwise(corners):
        posts = round(max(abs(x1 - x0), abs(y1 - y0)) / 1.5)
        for share in (post / posts for post in range(posts + 1)):
            with fence.at((x0 + (x1 - x0) * share, y0 + (y1 - y0) * share, 0)):
                fence.box(WHITE, (-0.05, 0.05), (-0.05, 0.05), (0, 0.95))
        for height in (0.4, 0.8):
            fence.tube(WHITE, [(x0, y0, height), (x1, y1, height)], 0.035, 4)
    fence.place("Fence")
    for x, y, length, turn in _HEDGES:
        hedge = Model()
        hedge.box(_HEDGE, (-length / 2, length / 2), (-0.4, 0.4), (-0.2, 2.0), 0.25)
        hedge.place("Hedge", (x, y, 0), turn)
    tree = Model()
    tree.cylinder(WALNUT, 0.18, (0, 2.0), 8)
    with tree.at((0, 0, 3.2)):
        tree.lathe(GREEN, [(r, h) for r, h in arc((0, 0), 1.7, -80, 80, 6)], 10)
    for angle in (*range(15, 80, 16), *range(101, 170, 16)):
        tree.place("Tree", (15 * cos(radians(angle)), 4 + 8 * sin(radians(angle)), 0), angle)


def _cast() -> None:
    api.add_profile("Hunter", senses=["PREDATOR"])
    api.set_conduct("Hunter", idle="WANDER", roam=9)
    api.add_reaction("Hunter", "CHASE", "prey", distance=20, speed=3.7, seconds=10)
    api.add_profile("Prey", senses=["PREY"])
    # They wander as the paper's agents do: straight on, until they have met two obstacles.
    api.set_conduct("Prey", idle="WANDER", roam=6, collisions=2, pace=(0.6, 0.9))
    api.add_reaction("Prey", "FLEE", "hunter", speed=3.0, seconds=1.5)

    sporty = {"shoes": "TRAINERS", "carries": "NONE", "age": 22}
    for number, (x, y, heading) in enumerate(_HUNTERS, 1):
        hunter = api.add_agent(f"Hunter {number}", (x, y, 0), radians(heading))
        api.set_profile(hunter, "Hunter")
        api.set_state(hunter, hunter=1)
        api.set_look(hunter, top="HOODIE", top_colour=linear(0xD8202A), bottom="TROUSERS", **sporty)
    prey = api.add_crowd("Prey", [(x, y, 0) for x, y in _PREY], heading=radians(-100))
    api.set_profile(prey, "Prey")
    api.set_state(prey, prey=1)
    api.set_look(prey, top="T_SHIRT", top_colour=linear(0xF4F4F0), bottom="SHORTS", **sporty)
