"""One search for many with the same goal, against a search for each."""

import numpy as np
from ivihumans.ivihumans_addon.core.geometry import length_of
from ivihumans.ivihumans_addon.core.world.layout import Link
from plans import Oracle, floor_plan, set_of
from solids import Set
from walks import point, router, stroke


def shared(finder, starts, goal):
    goals = np.tile(goal, (len(starts), 1))
    found, points, ends = finder.easy_routes(starts, goals, True)
    return dict(zip(found.tolist(), np.split(points, ends)[:-1], strict=True))


def test_shared_routes_are_as_short_as_single_ones_and_clear_of_walls():
    plan = floor_plan(1, turn=0.4)
    oracle, finder = Oracle(plan, 0.3), router(set_of(plan))
    goal, *starts = map(point, oracle.points(np.random.default_rng(0), 41))
    routes, own = (
        shared(finder, np.array(starts), goal),
        [finder.path(each, goal) for each in starts],
    )
    assert set(routes) == {k for k, path in enumerate(own) if path is not None} and len(routes) > 30
    ratios = [length_of(route) / length_of(own[k]) for k, route in routes.items()]
    assert np.mean(ratios) < 1.01 and max(ratios) < 1.08
    assert min(oracle.clearance(route) for route in routes.values()) > 0.15


def test_a_shared_search_heeds_one_way_paint_and_escalators():
    built = Set()
    built.floor((-8, -4), (8, 4))
    built.floor((0, -4), (8, 4), z=3)
    built.wall((-0.1, -1), (0.1, 3))
    built.wall((-0.1, -4), (0.1, -2))
    westwards = stroke("ONE_WAY", [(1, -1.5), (-1, -1.5)], 0.7)
    finder = router(
        built, strokes=(westwards,), links=(Link("Up", point((-4, 0)), point((2, 0, 3))),)
    )
    west, east, above = (np.tile(point(at), (20, 1)) for at in ((-5, -2), (5, -2), (5, 0, 3)))
    assert shared(finder, west, east[0])[0][:, 1].max() > 3
    assert shared(finder, east, west[0])[0][:, 1].max() < -1
    assert (
        np.isfinite(finder.costs(west, above[0])).all()
        and np.isinf(finder.costs(above, west[0])).all()
    )
