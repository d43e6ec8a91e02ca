"""Chan and Hoshino's equations, the search, and the segments between candidate positions."""

from dataclasses import replace
from itertools import pairwise, product
from math import radians

import networkx
import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.story.activation import (
    PAPER,
    Planning,
    orientation,
    view_angle,
)
from ivihumans.ivihumans_addon.core.story.path_search import best_paths
from ivihumans.ivihumans_addon.core.story.viewing import Sphere, clearance
from ivihumans.ivihumans_addon.core.story.walks import Walks
from ivihumans.ivihumans_addon.core.world.layout import KeyLocation
from ivihumans.ivihumans_addon.core.world.scenario import Scenario
from telling import hall, tell, when, where
from walks import point, router, stroke


def equation_1(degrees):
    if 30 <= degrees < 60:
        return (degrees - 30) / 30
    if 120 <= degrees < 150:
        return -(degrees - 120) / 30 + 1
    return float(60 <= degrees < 120)


def equation_2(metres):
    return 1.0 if metres < 3 else (3 - metres) / 4.5 + 1 if metres < 7.5 else 0.0


def test_equation_1_at_and_round_its_breakpoints():
    for degrees in (at + by for at in (0, 30, 45, 60, 120, 135, 150, 180) for by in (-0.1, 0, 0.1)):
        for band in (PAPER.introduction, PAPER.detail):
            assert band(radians(degrees)) == pytest.approx(equation_1(degrees), abs=1e-9)


def test_equation_2_at_and_round_its_breakpoints():
    for metres in (0, 2.99, 3, 3.01, 5.25, 7.49, 7.5, 7.51, 100, np.inf):
        assert PAPER.walking(metres) == pytest.approx(equation_2(metres))


def test_a_sphere_fills_60_degrees_from_twice_its_radius():
    assert np.degrees(view_angle(0.15, np.array([0.3, 0.15, 0.0]))) == pytest.approx([60, 180, 180])


def test_an_orientation_constraint_fades_beyond_its_spread():
    angles = np.radians([0, -45, 60, 75, 180])
    offsets = np.column_stack([np.cos(angles), np.sin(angles)])
    assert orientation(offsets, np.array([1.0, 0]), radians(90)) == pytest.approx([1, 1, 0.5, 0, 0])


@pytest.mark.parametrize("seed", range(30))
def test_the_search_finds_the_best_paths_that_brute_force_does(seed):
    random = np.random.default_rng(seed)
    sizes = [1, *random.integers(1, 6, random.integers(1, 5))]
    planning = replace(PAPER, alpha=random.random(), decay=random.random(), look_ahead=3 + seed % 2)
    activations = [random.uniform(-1, 1, size) for size in sizes[1:]]
    distances = [random.uniform(0, 10, shape) for shape in pairwise(sizes)]
    for distance in distances:
        distance[random.random(distance.shape) < 0.2] = np.inf
    values = {}
    for path in product(*map(range, sizes[1:])):
        walks = [distances[t][(0, *path)[t], n] for t, n in enumerate(path)]
        if np.isfinite(walks).all():
            values[path] = sum(
                planning.decay**t
                * (planning.alpha * activations[t][n] + (1 - planning.alpha) * equation_2(walks[t]))
                for t, n in enumerate(path[: planning.look_ahead])
            )
    found = best_paths(activations, distances, planning, 5)
    assert [each.value for each in found] == pytest.approx(sorted(values.values())[::-1][:5])
    assert [each.value for each in found] == pytest.approx([values[f.positions] for f in found])
    assert len({each.positions for each in found}) == len(found)


def test_only_the_default_tells_two_long_walks_apart():
    layers = [np.ones(2)], [np.array([[30.0, 9.0]])]
    assert len({each.value for each in best_paths(*layers, PAPER, 2)}) == 1
    assert best_paths(*layers, Planning())[0].positions == (1,)


def test_segments_are_the_shortest_paths_that_networkx_finds():
    built = hall(20, 14)
    for x in (-5, 0, 5):
        built.wall((x, -7 if x else -4), (x + 0.2, 4 if x else 7))
    layout = {"strokes": (stroke("ONE_WAY", [(-7, 5.5), (-3, 5.5)], 1.6),)}
    walks = Walks(router(built, **layout), Scenario(built.scenery, **layout), np.empty((0, 4)))
    keys, graph, random = list(walks.network), walks.network.copy(), np.random.default_rng(1)
    west, east = (
        walks.join(random.uniform((x, -6, 0), (x + 3, 3, 0), (10, 3))) for x in (-9.5, 0.8)
    )
    for side, joined in (("west", west), ("east", east)):
        for (row, slot), node in np.ndenumerate(joined.nodes):
            graph.add_edge(("from", side, row), keys[node], weight=joined.onto[row, slot])
            graph.add_edge(keys[node], ("to", side, row), weight=joined.off[row, slot])
    lengths = [
        networkx.shortest_path_length(graph, ("from", "west", n), None, "weight") for n in range(10)
    ]
    expected = [[each["to", "east", n] for n in range(10)] for each in lengths]
    assert walks.distances(west, east) == pytest.approx(np.array(expected))
    assert np.min(expected) > 15 and np.isinf(walks.distances(east, west)).all()  # It is one way.
    straight = np.linalg.norm(west.rows[:, None, :3] - west.rows[:, :3], axis=2)
    assert walks.distances(west, west) == pytest.approx(straight)


@pytest.mark.parametrize(("away", "stops_at"), [(2.0, "node 2"), (12.0, "node 4")])
def test_figure_3(away, stops_at):
    """From node 1 to node 3, telling of object b: at node 2 beside it, unless that is far."""
    radius = away / 3  # so that b fills 120 degrees at most, and 39 degrees from node 4
    nodes = {"node 2": point((0, away - 1.3 * radius)), "node 4": point((0, 0))}
    built, side = hall(6, 20), radius / 3**0.5
    built.box((-side, away - side, 1.6 - side), (side, away + side, 1.6 + side), name="b")
    places = {"node 1": (-2, 0), "node 3": (2, 0)}
    places["either"] = KeyLocation("either", point((0, 0)), candidates=tuple(nodes.values()))
    take = tell(
        built,
        "Scene: One\nAt: node 1\nAda: Hello.\nAda: {at either} [This|b] is b.\n"
        "Scene: Three\nAt: node 3\nAda: Goodbye.",
        agents={"Ada": (-2, 0)},
        places=places,
        planning=PAPER,
        camera=(0, 2 * away + 3, 1.6),
    )
    assert np.linalg.norm(where(take, when(take, "This") + 1) - nodes[stops_at][:2]) < 0.25
    assert np.linalg.norm(where(take, when(take, "Goodbye") + 1) - (2, 0)) < 0.4


def standing(text="[This|Vase] is old.", built=None, **options):
    options = {"agents": {"Ada": (-7, 0)}, **options}
    take = tell(built or hall(Vase=(2, 0)), f"Ada: {text}", **options)
    return where(take, when(take, "is") + 1) - (2, 0)


@pytest.mark.slow
def test_a_detail_is_shown_from_closer_than_an_introduction_but_keeps_the_stand_off():
    far, close = (
        np.linalg.norm(standing(f"[This|Vase{depth}] is old.", planning=Planning(stages=False)))
        for depth in ("", "|detail")
    )
    assert 2 < far < 2.6 and 0.25 + 0.75 < close < 1.4


def test_a_coin_is_approached_though_it_fills_no_angle_worth_the_name():
    built = hall()
    built.box((1.99, -0.01, 1.2), (2.01, 0.01, 1.21), name="Vase")
    assert 0.75 < np.linalg.norm(standing("[This|Vase|detail] is old.", built)) < 1.1


@pytest.mark.slow
def test_the_next_scene_draws_the_guide_to_its_side():
    text = "[This|Vase] is old.\nScene: Next\nAt: Door\nAda: Bye."
    sides = [standing(text, places={"Door": (2, y)})[1] for y in (-5.5, 5.5)]
    assert sides[0] < -1 and sides[1] > 1


def test_an_object_is_shown_from_its_front():
    x, y = standing(fronts={"Vase": (1, 0)})
    assert x > 0.6 * abs(y)


@pytest.mark.slow
def test_an_object_is_not_shown_through_a_wall():
    built = hall(Vase=(2, 0))
    built.wall((1.2, -3), (1.3, 3))
    assert standing(built=built)[0] > -0.8


@pytest.mark.slow
def test_negative_activation_keeps_the_guide_out_of_an_area():
    pit = KeyLocation("Pit", point((-1.5, 0)), 2.5)
    text = "Avoid: Pit\nAudience: Ben\nAda: [This|Vase] is old."
    agents = {"Ada": (-7, 0), "Ben": (-7, 1)}
    take = tell(hall(Vase=(2, 0)), text, agents=agents, places={"Pit": pit})
    assert np.linalg.norm(take.positions - pit.position, axis=2).min() > 2.25
    assert np.linalg.norm(where(take, when(take, "is")) - (2, 0)) < 2.6


@pytest.mark.slow
def test_avoid_paint_has_negative_activation():
    assert standing(strokes=(stroke("AVOID", [(0, -3), (0, 3)], 2.0),))[0] > -0.1


def test_clearance_agrees_with_rays_to_the_sphere():
    random, eye, sphere = (
        np.random.default_rng(0),
        point((0, 0, 1.6)),
        Sphere(point((4, 0, 1)), 0.6),
    )
    feet = np.column_stack([random.uniform((-1, -2), (6, 2), (300, 2)), np.zeros(300)])
    aims = random.normal(size=(400, 3))
    aims = sphere.centre + sphere.radius * aims / np.linalg.norm(aims, axis=1)[:, None]
    rays = (eye + np.linspace(0, 0.87, 40)[:, None, None] * (aims - eye)).reshape(-1, 3)
    gaps = np.array([np.linalg.norm(rays[:, :2] - each[:2], axis=1).min() for each in feet])
    found = clearance(feet, eye, sphere)
    assert (gaps < 0.25).sum() > 30 and (found[gaps < 0.25] < 0).all()
    assert (found[gaps > 0.9] > 0).all()
