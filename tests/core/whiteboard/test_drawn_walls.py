"""A piece that changes its shape during a run: the ground, the rays and the agents follow."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.perception.embree import EmbreeCaster
from ivihumans.ivihumans_addon.core.simulation import Simulation
from ivihumans.ivihumans_addon.core.world.scenery import Footing, Shape
from ivihumans.ivihumans_addon.core.world.stage import Drawing, Drawn, Inputs, Stage
from solids import Set, placed
from walks import scenario_of, times, track

SCREEN = ((-4.1, -1), (-4, 1))
WALL = [((-0.1, -3), (0.1, -0.5)), ((-0.1, 0.5), (0.1, 7))]
DOOR = ((-0.1, -0.5), (0.1, 0.5))


def shape_of(boxes):
    parts = Set()
    for low, high in boxes:
        parts.wall(low, high)
    shapes = [piece.shape for piece in parts.pieces]
    triangles = [shape.triangles + 8 * number for number, shape in enumerate(shapes)]
    return Shape(np.concatenate([s.vertices for s in shapes]), np.concatenate(triangles))


def board(boxes, **traits):
    built = Set()
    built.wall(*boxes[0])
    built.pieces[0] = Drawn(0, shape_of(boxes), placed(), Footing.BARRIER, **traits)
    built.floor((-10, -3), (6, 9))
    return built


def redrawn_run(scenario, seconds, when, boxes, lasting, at=(0, 0, 1)):
    simulation = Simulation(scenario, seconds)
    drawing = Drawing(shape_of(boxes), shape_of(lasting), np.array([at], float))
    while not simulation.finished:
        due = simulation.steps_done == round(24 * when)
        simulation.step(Inputs(drawings={0: drawing} if due else {}))
    return simulation.take()


@pytest.mark.slow
@pytest.mark.parametrize("must_be_seen", [False, True])
def test_a_door_that_is_drawn_shut_is_gone_round(must_be_seen):
    built = board([SCREEN, *WALL], must_be_seen=must_be_seen)
    scenario = scenario_of(built, [[(-8, 0), (4, 0)]], senses=True)
    take = redrawn_run(scenario, 22, 0.1, [SCREEN, *WALL, DOOR], [SCREEN, *WALL])
    points = track(take)
    turned_north_at = points[np.argmax(points[:, 1] > 2.5), 0]
    assert "A0" in times(take) and points[:, 1].max() > 7
    assert -4 < turned_north_at < -1.5 if must_be_seen else turned_north_at < -4.5


def test_a_way_that_is_shut_at_first_is_waited_for_and_taken_when_wiped():
    shut = [WALL[0], DOOR, ((-0.1, 0.5), (0.1, 9))]
    scenario = scenario_of(board(shut), [[(-3, 0), (3, 0)]])
    take = redrawn_run(scenario, 9, 4, shut[::2], shut[::2])
    assert track(take)[: 4 * 24, 0].max() < 0 and 4 < times(take)["A0"] < 9


def test_it_walks_off_a_new_wall_but_not_through_an_old_one():
    old, hand = ((-6, 0.3), (6, 0.35)), ((-1, -1.2), (1, 0.3))
    take = redrawn_run(scenario_of(board([old]), [[(0.1, 0)]]), 3, 0.5, [old, hand], [old])
    x, y, _ = track(take)[-1]
    assert y < 0.15 and (abs(x) > 1.15 or y < -1.35)


def test_rays_meet_the_shape_as_it_is_drawn_and_placed_now():
    stage = Stage(board([DOOR]).scenery)
    caster = EmbreeCaster(stage)

    def reach(inputs):
        stage.apply(inputs)
        return caster.cast(np.array([[-8.0, 0, 1]]), np.array([[1.0, 0, 0]]), np.array([20.0]))[1]

    assert reach(Inputs()) == pytest.approx(7.9)
    assert reach(Inputs(drawings={0: Drawing(shape_of([SCREEN]), None)})) == pytest.approx(3.9)
    assert reach(Inputs({0: placed(1)})) == pytest.approx(4.9)
    assert reach(Inputs(drawings={0: Drawing(None, None)})) == 20
