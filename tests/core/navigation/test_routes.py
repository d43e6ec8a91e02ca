"""Routes, against an exact visibility graph and against the rules of paint."""

from itertools import pairwise

import networkx
import numpy as np
import pytest
import shapely
from ivihumans.ivihumans_addon.core.geometry import length_of
from ivihumans.ivihumans_addon.core.navigation.network import locomotion_network
from ivihumans.ivihumans_addon.core.navigation.probe import probe
from ivihumans.ivihumans_addon.core.world.layout import KeyLocation, Link, RouteSettings, Search
from ivihumans.ivihumans_addon.core.world.scenario import Scenario
from plans import Oracle, fair_optimum, floor_plan, set_of
from solids import Set, placed
from walks import path, point, router, stroke

TAUT = RouteSettings(wall_distance=0)


def room(half=6):
    built = Set()
    built.floor((-half, -half), (half, half))
    return built


def divided(gap, matrix=None):
    built = room()
    built.wall((-0.05, gap / 2), (0.05, 12), matrix=matrix)
    built.wall((-0.05, -12), (0.05, -gap / 2), matrix=matrix)
    return built


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_routes_are_near_the_optimum_and_exist_when_it_does(seed):
    plan = floor_plan(seed, size=15, room=5, doors=(0.45, 1.0), turn=0.4 * seed)
    exact, roomy = Oracle(plan, 0.2), Oracle(plan, 0.225)
    routes, ratios = router(set_of(plan), routes=TAUT), []
    for a, b in roomy.points(np.random.default_rng(seed), 60).reshape(-1, 2, 2):
        way = routes.path(point(a), point(b))
        assert way is not None or not roomy.connects(a, b)
        if way is not None and roomy.connects(a, b):
            ratios.append(length_of(way) / fair_optimum(exact, roomy, a, b))
            assert exact.clearance(way) > 0.15
    assert len(ratios) > 10 and np.mean(ratios) < 1.02 and max(ratios) < 1.05


@pytest.mark.slow
def test_a_door_at_any_angle_passes_with_five_centimetres_to_spare_and_not_when_too_narrow():
    random = np.random.default_rng(1)
    for turn in [0, np.pi / 4, *random.uniform(0, np.pi, 10)]:
        matrix = placed(*random.uniform(-0.3, 0.3, 2), turn=turn)
        ends = [matrix[:3, :3] @ (side, 1, 0) for side in (-3, 3)]
        assert path(divided(0.45, matrix), *ends) is not None
        assert path(divided(0.35, matrix), *ends) is None


def test_an_open_floor_gives_a_straight_line():
    assert np.allclose(path(room(), (-5, -3.3), (4.1, 5)), [(-5, -3.3, 0), (4.1, 5, 0)])


def test_a_route_keeps_off_a_corner_and_rounds_it():
    built = room()
    built.wall((-6, -6), (0, 0))
    way = path(built, (-5, 1), (1, -5))
    assert shapely.LineString(way[:, :2]).distance(shapely.box(-6, -6, 0, 0)) > 0.45
    headings = np.unwrap(np.arctan2(*np.diff(way[:, 1::-1], axis=0).T))
    assert np.abs(np.diff(headings)).max() < np.radians(22)


def test_a_route_takes_the_middle_of_a_door():
    way = path(divided(0.8), (-3, 3), (3, 3))
    assert abs(np.interp(0, way[:, 0], way[:, 1])) < 0.06


@pytest.mark.parametrize("search", Search)
def test_every_search_gets_there_and_never_through_a_wall(search):
    plan = floor_plan(4, size=15, room=5)
    exact, routes = Oracle(plan, 0.2), router(set_of(plan), routes=RouteSettings(search, 0, 20))
    pairs = Oracle(plan, 0.25).points(np.random.default_rng(0), 24).reshape(-1, 2, 2)
    ratios = []
    for a, b in (pair for pair in pairs if exact.connects(*pair)):
        way = routes.path(point(a), point(b))
        assert way[-1, :2] == pytest.approx(b) and exact.clearance(way) > 0.15
        ratios.append(length_of(way) / exact.shortest(a, b))
    assert max(ratios) < (1.03 if search in (Search.A_STAR, Search.DIJKSTRA) else 5)


def test_dijkstra_weighs_paint():
    def detour(search):
        layout = {
            "strokes": (stroke("AVOID", [(-2, 0), (2, 0)], 1),),
            "routes": RouteSettings(search),
        }
        return np.abs(path(divided(3), (-5, 0), (5, 0), **layout)[:, 1]).max()

    assert detour(Search.DIJKSTRA) > 0.95


def dead_end():
    built = room(10)
    for low, high in [((3, -4), (3.2, 4)), ((-3, 3.8), (3, 4)), ((-3, -4), (3, -3.8))]:
        built.wall(low, high)
    return built


def test_past_its_bound_the_search_heads_straight_and_stops_at_the_wall():
    routes = router(dead_end(), routes=RouteSettings(Search.BOUNDED, bound=3))
    first = routes.route(routes.ends(point((-8, 0)), point((8, 0))))
    assert not first.complete and first.points[-1] == pytest.approx((2.8, 0, 0), abs=0.06)


def test_avoid_paint_is_a_cost_and_not_a_wall():
    def detour(cost):
        strokes = (stroke("AVOID", [(0, -2), (0, 2)], 1, cost=cost),)
        return np.abs(path(room(), (-5, 0), (5, 0), strokes=strokes)[:, 1]).max()

    assert detour(1.2) < 0.3 and detour(4) > 2.7
    across = (stroke("AVOID", [(0, -7), (0, 7)], 1, cost=50),)
    assert length_of(path(room(), (-5, 0), (5, 0), strokes=across)) == pytest.approx(10, rel=0.02)


def test_one_way_paint_is_walked_only_its_way():
    one_way = (stroke("ONE_WAY", [(-1, 0), (1, 0)], 0.8),)
    assert length_of(path(divided(1), (-3, 0), (3, 0), strokes=one_way)) == pytest.approx(6, 0.01)
    assert path(divided(1), (3, 0), (-3, 0), strokes=one_way) is None
    back = path(room(), (3, 0), (-3, 0), strokes=one_way)
    assert not shapely.LineString(back[:, :2]).intersects(shapely.box(-1, -0.7, 1, 0.7))


def test_a_one_way_loop_leads_all_the_way_round():
    built = Set()
    built.floor((-6, -6), (6, 6), footing=0)
    angles = np.linspace(0, 2 * np.pi, 60)
    loop = (stroke("ONE_WAY", 4 * np.stack([np.cos(angles), np.sin(angles)], axis=1), 0.7),)
    assert length_of(path(built, (4, 0), (0, 4), strokes=loop)) < 6.5
    assert length_of(path(built, (0, 4), (4, 0), strokes=loop)) > 15


def test_an_escalator_goes_one_way_and_a_lift_both():
    built = room()
    built.floor((0, -6), (6, 6), z=4)
    for lift in (False, True):
        links = (Link("Up", point((-5, 0)), point((1, 0, 4)), lift),)
        assert path(built, (3, 3), (3, 3, 4), links=links)[-1] == pytest.approx((3, 3, 4))
        assert (path(built, (3, 3, 4), (3, 3), links=links) is not None) == lift


def test_the_network_of_no_ground_is_empty():
    assert not locomotion_network(router(Set()), Scenario())


def test_the_probe_shows_the_route_or_the_gap():
    built = Set()
    built.floor((-6, -6), (0, 6))
    built.floor((2, -6), (6, 6))
    built.floor((0.5, 3), (2, 5))
    assert (
        probe(router(built), point((-5, 0)), point((-1, 3))).message == "The route is 5.0 m long."
    )
    broken = probe(router(built), point((-3, 0)), point((4, 0)))
    assert broken.gap[:, 0] == pytest.approx((-0.2, 0.7)) and 3 < broken.gap[0, 1] < 5
    assert "0.90 m" in broken.message and len(broken.ways) == 2
    assert "goal is off the ground" in probe(router(built), point((-3, 0)), point((9, 0))).message


@pytest.mark.parametrize("seed", range(8))
def test_the_network_connects_just_where_the_ground_does(seed):
    plan = floor_plan(seed, size=15, room=5, doors=(0.45, 0.8), turn=0.5 * seed)
    roomy = Oracle(plan, 0.225)
    spots = roomy.points(np.random.default_rng(seed), 12)
    places = tuple(KeyLocation(f"Place {i}", point(spot)) for i, spot in enumerate(spots))
    routes = router(set_of(plan), routes=TAUT)
    graph = locomotion_network(routes, Scenario(key_locations=places))
    parts = {part for _, part in graph.nodes(data="part")}
    assert networkx.number_strongly_connected_components(graph) == len(parts)
    for node in graph.nodes.values():
        assert roomy.walls.distance(shapely.Point(node["x"], node["y"])) > 0.15
    for edge in graph.edges:
        ends = [(graph.nodes[end]["x"], graph.nodes[end]["y"]) for end in edge]
        assert roomy.clearance(np.array(ends)) > 0.15
    for a, b in pairwise(places):
        way = routes.path(a.position, b.position)
        assert networkx.has_path(graph, a.name, b.name) == (way is not None)
        if way is not None:
            through = networkx.dijkstra_path_length(graph, a.name, b.name)
            assert 0.97 * length_of(way) <= through <= 1.4 * length_of(way) + 3
