from dataclasses import replace

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.perception import outlines
from ivihumans.ivihumans_addon.core.world.clock import STEP
from ivihumans.ivihumans_addon.core.world.scenery import Thing
from ivihumans.ivihumans_addon.core.world.senses import (
    HEARING,
    SETS,
    Method,
    Profile,
    PropertySet,
    Sense,
    Walls,
)
from perceiving import Watch, agent
from solids import Set


def marked(solids, **places):
    for name, (x, y) in places.items():
        solids.box((x - 0.1, y - 0.1, 0.8), (x + 0.1, y + 0.1, 1), name=name, smart=True)
    return solids


@pytest.mark.parametrize("glass", [False, True])
@pytest.mark.parametrize(
    ("walls", "heard"),
    [
        (Walls.IGNORE, {"Loud", "Quiet", "Open"}),
        (Walls.MUFFLE, {"Loud", "Open"}),
        (Walls.BLOCK, {"Open"}),
    ],
)
def test_walls_block_or_muffle(walls, heard, glass):
    solids = marked(Set(), Loud=(-5, 1), Quiet=(-5, -1), Open=(0, 5), Faint=(0, -9))
    solids.wall((-2, -3), (-1.8, 3), see_through=glass)
    values = {(n, "loudness"): level for n, level in enumerate([70.0, 40.0, 40.0, 35.0])}
    profile = Profile(senses=(replace(HEARING, walls=walls),))
    assert Watch(solids, None, profile, values).run(1).subjects("heard") == heard


def test_each_shipped_sense_finds_its_own():
    solids = marked(
        Set(), Radio=(-5, 1), Pizza=(-3, -1), Far=(-8, 0), Mute=(-2, 2), Near=(-0.33, 0)
    )
    solids.things.append(Thing("Bell", np.array([3.0, 0, 1]), smart=True))
    values = {(0, "frequency"): 440.0, (1, "smell"): "pizza", (2, "smell"): "fish"}
    values |= {(3, "frequency"): 440.0, (3, "loudness"): 0.0, (5, "loudness"): 70.0}
    watch = Watch(solids, values=values).run(1)
    found = {kind: watch.subjects(kind) for kind in ("saw", "heard", "smelt", "felt")}
    assert found == {"saw": set(), "heard": {"Radio", "Bell"}, "smelt": {"Pizza"}, "felt": {"Near"}}


def test_touch_is_of_surfaces_and_not_of_boxes():
    solids = Set()
    corners = [(-3, -1, 0), (1, 3, 0), (1, 3, 2), (-3, -1, 2)]
    solids.mesh(corners, [(0, 1, 2, 3)], name="Slanted", smart=True)
    watch = Watch(solids).run(2)
    assert not watch.subjects("felt")
    watch.bodies.position[0, :2] = -0.85, 0.85
    assert watch.run(2).subjects("felt") == {"Slanted"}


def test_thermal_vision_is_only_data():
    solids = marked(Set(), Stove=(4, 1), Ice=(4, -1))
    thermal = Sense("Thermal", Method.RAYS, angle=2.0, sets=("heat",))
    values = {(0, "heat"): 90.0, (2 + 1, "heat"): 37.0}
    agents = [agent(), agent("Bo", 6), agent("Robot", 6, 3)]
    watch = Watch(solids, agents, Profile(senses=(thermal,)), values, (*SETS, PropertySet("heat")))
    assert watch.step().run(0.2).in_mind()[0] == "Stove"
    assert watch.run(1).subjects("noticed") == {"Stove", "Bo"}


SQUARE_TO_THE_LEFT = np.array([(-1, -0.1), (1, -0.1), (1, 5), (-1, 5), (-1, -0.1)])


@pytest.mark.parametrize(
    ("outline", "distance", "found"),
    [
        (outlines.long_and_narrow(), 12, {"Far", "Ahead"}),
        (outlines.wide_and_backward(), 5, {"Ahead", "Left", "Right", "Behind"}),
        (
            outlines.traced(np.stack([SQUARE_TO_THE_LEFT[:-1], SQUARE_TO_THE_LEFT[1:]], 1)),
            5,
            {"Left"},
        ),
    ],
)
def test_scan_fields_have_any_shape_and_stop_at_walls(outline, distance, found):
    places = {"Far": (11, 0), "Ahead": (3, 0.5), "Left": (0, 4), "Right": (0, -4)}
    solids = marked(Set(), **places, Behind=(-2.5, 0), Walled=(4.5, -0.9))
    solids.wall((3.5, -2), (3.6, -0.4))
    scan = Sense("Scan", distance=distance, outline=outline, shapes=True, follows_head=False)
    watch = Watch(solids, profile=Profile(senses=(scan,)))
    watch.bodies.head[0, 0] = 1.0
    assert watch.run(1).subjects("sensed") == found


def test_each_profile_has_its_own_senses():
    profiles = (Profile(), Profile("Blind", (HEARING,)))
    agents = [agent(), agent("Bo", 0, 1)]
    solids = marked(Set(), Radio=(4, 0))
    watch = Watch(solids, agents, None, {(0, "loudness"): 60.0}, profiles=profiles, assigned={1: 1})
    kinds = {(event.agent, event.kind) for event in watch.run(1).events if event.kind != "noticed"}
    assert kinds == {("Ana", "saw"), ("Ana", "heard"), ("Bo", "heard")}


@pytest.mark.slow
@pytest.mark.parametrize("width", [1.4, 2.0, 3.0])
def test_the_wall_follower_goes_round_a_ring_of_corridors(width):
    solids, outer = Set(), 7.0
    inner = outer - width
    solids.wall((-inner, -inner), (inner, inner))
    for side in (-outer - 0.2, outer):
        solids.wall((side, -outer), (side + 0.2, outer))
        solids.wall((-outer, side), (outer, side + 0.2))
    walker = agent(y=-inner - 0.4, heading=-0.4, senses=False)
    watch = Watch(
        solids,
        [walker, agent("Bo")],
        profiles=(Profile(), Profile(follows_walls=True)),
        assigned={0: 1},
    )
    bodies, path = watch.bodies, []
    for _ in range(24 * 50):
        mask, desired = watch.minds.steering(bodies)
        # A body that takes a moment to turn and to change its pace.
        bodies.velocity[0] += (desired[0] - bodies.velocity[0]) * STEP / 0.3
        turn = np.angle(complex(*bodies.velocity[0]) * np.exp(-1j * bodies.heading[0]))
        bodies.heading[0] += np.clip(turn, -4 * STEP, 4 * STEP)
        bodies.position[0, :2] += bodies.velocity[0] * STEP
        path.append(bodies.position[0, :2].copy())
    x, y = np.array(path).T
    assert mask.tolist() == [True, False]
    assert np.ptp(np.unwrap(np.arctan2(y, x))) > 2 * np.pi
    assert np.maximum(abs(x), abs(y)).max() < outer - 0.2
    assert np.hypot(np.maximum(abs(x) - inner, 0), np.maximum(abs(y) - inner, 0)).min() > 0.2
