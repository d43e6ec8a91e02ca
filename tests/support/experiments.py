"""Experiments on people and RiMEA's tests as scenarios, and measures of a take of one.

Everyone has the default speed and size, and no senses.
"""

from dataclasses import replace

import numpy as np
import shapely
from ivihumans.ivihumans_addon.core.simulation import Simulation
from ivihumans.ivihumans_addon.core.world.layout import KeyLocation
from scipy.spatial import cKDTree
from solids import Set
from walks import point, scenario_of

# Persons/m² to m/s in a corridor of 1.8 m, from Forschungszentrum Jülich's trajectories.
JUELICH = {0.6: 1.36, 1.1: 1.19, 1.6: 0.99, 2.1: 0.62, 2.5: 0.42, 3.1: 0.31}
# Metres of width to persons/s, after Seyfried et al. (2009).
SEYFRIED = {0.8: 1.29, 0.9: 1.67, 1.0: 1.90, 1.1: 2.12, 1.2: 2.36}
CORRIDOR = 1.8
CORRIDOR_WINDOW = (28.0, 36.0, 8.0, 18.0)  # metres and seconds that the crowd's ends never reach


def scattered(low, high, count, seed=0):
    """(count, 2) at random in a rectangle, clear of its sides and of each other."""
    random, low, high = np.random.default_rng(seed), np.add(low, 0.22), np.subtract(high, 0.22)
    points = random.uniform(low, high, (count, 2))
    while len(pairs := cKDTree(points).query_pairs(0.39, output_type="ndarray")):
        apart = points[pairs[:, 0]] - points[pairs[:, 1]] + random.normal(0, 0.01, pairs.shape)
        apart *= 0.03 / np.linalg.norm(apart, axis=1)[:, None]
        np.add.at(points, pairs[:, 0], apart)
        np.add.at(points, pairs[:, 1], -apart)
        points = points.clip(low, high)
    return points


def leaving(built, *streams, radius=0.9):
    """Each stream is its people's places and their exit."""
    trips = [[tuple(start), goal] for starts, goal in streams for start in starts]
    return scenario_of(built, trips, place={"exit": True, "radius": radius})


def play(scenario, seconds, seed=0):
    """Stops early once everyone has left."""
    simulation = Simulation(scenario, seconds, seed)
    while not simulation.finished and simulation.bodies.posture.any():
        simulation.step()
    return simulation.take()


def hall(start, end, width):
    built = Set()
    built.floor((start, -width / 2 - 0.2), (end, width / 2 + 0.2))
    narrow(built, start, end, width, width + 0.4)
    return built


def narrow(built, start, end, width, outer):
    built.wall((start, width / 2), (end, outer / 2))
    built.wall((start, -outer / 2), (end, -width / 2))


def corridor(density, seed=0):
    """60 m of it are filled."""
    starts = scattered((0, -0.9), (60, 0.9), round(density * 60 * CORRIDOR), seed)
    return leaving(hall(-1, 90, CORRIDOR), (starts, (88, 0)))


def juelich_run(entrance, way_out, count, seed=0):
    """As in the experiment: a waiting room, an entrance, 4 m of floor, and 8 m of corridor that
    starts at x = -4 and ends in a door."""
    built = hall(-24, 12, 5)
    narrow(built, -8.3, -8, entrance, 5)
    narrow(built, -4, 4, CORRIDOR, 5)
    narrow(built, 4, 4.3, way_out, 5)
    starts = scattered((-8.4 - count / 15, -2.5), (-8.4, 2.5), count, seed)
    return leaving(built, (starts, (10, 0)), radius=2)


def bottleneck(width, seed=0, length=2.8, count=60, against=0):
    """From x = 0, in a hall of 4 m. People start 3 m before it, at 3.3 persons/m²."""
    built = hall(-14, length + 12, 4)
    narrow(built, 0, length, width, 4)
    streams = [(scattered((-3 - count / 13.2, -2), (-3, 2), count, seed), (length + 10, 0))]
    if against:
        far = scattered((length + 3, -2), (length + 4 + against / 13.2, 2), against, seed + 1)
        streams.append((far, (-12, 0)))
    return leaving(built, *streams, radius=1.5)


def counterflow(seed=0, count=100, width=4.0):
    """Two crowds of one person/m² meet at x = 0."""
    length, half = count / width, width / 2
    east = scattered((-3 - length, -half), (-3, half), count, seed), (length + 8, 0)
    west = scattered((3, -half), (3 + length, half), count, seed + 1), (-length - 8, 0)
    return leaving(hall(-length - 10, length + 10, width), east, west, radius=half)


def crossing(seed=0, count=100):
    """Two streets of 4 m, with one person/m² in each."""
    built, length = Set(), count / 4
    built.floor((-length - 5, -2), (16, 2))
    built.floor((-2, -length - 5), (2, 16))
    starts = [scattered((-3 - length, -2), (-3, 2), count, seed + k) for k in (0, 1)]
    return leaving(built, (starts[0], (14, 0)), (starts[1][:, ::-1], (0, 14)), radius=2)


def circle(count=200):
    built, radius = Set(), count * 0.1
    built.floor((-radius - 4, -radius - 4), (radius + 4, radius + 4))
    angles = np.arange(count) * 2 * np.pi / count
    ring = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return scenario_of(built, [[tuple(start), tuple(-start)] for start in ring])


def rimea_1():
    """The 40 m start at x = 0."""
    return scenario_of(hall(-1, 43, 2), [[(0, 0), (42, 0)]], agent={"speed": 1.33})


CORNER = ((0, 0), (12, 0), (12, 12), (10, 12), (10, 2), (0, 2))


def rimea_6(seed=0):
    """20 people go round the left turn whose outline is `CORNER`."""
    built = Set()
    built.floor((-1, -1), (13, 13))
    for low, high in [((0, 2), (10, 12)), ((0, -0.2), (12, 0)), ((12, 0), (12.2, 12))]:
        built.wall(low, high)
    return leaving(built, (scattered((0, 0), (6, 2), 20, seed), (11, 11)))


def _room(south, north, starts):
    """30 m by 20 m, with doors of 1 m at these x in its long walls, and an exit outside each."""
    built, exits = Set(), []
    built.floor((0, -3), (30, 23))
    for doors, y, outside in ((south, -0.2, -1.5), (north, 20, 21.5)):
        edges = [0, *[x + side for x in doors for side in (-0.5, 0.5)], 30]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            built.wall((start, y), (end, y + 0.2))
        exits += [point((x, outside)) for x in doors]
    scenario = scenario_of(built, [[tuple(start)] for start in starts], agent={"any_exit": True})
    places = [KeyLocation(f"Exit {i + 1}", at, 0.8, exit=True) for i, at in enumerate(exits)]
    return replace(scenario, key_locations=tuple(places))


def rimea_9(exits, seed=0, count=1000):
    starts = scattered((2, 2), (28, 18), count, seed)
    return _room((7.5, 22.5), (7.5, 22.5) if exits == 4 else (), starts)


def rimea_11(seed=0, count=1000):
    """Everyone starts nearer to Exit 1 than to Exit 2."""
    return _room((), (18, 26), scattered((0, 0), (15, 20), count, seed))


def passing_times(take, x):
    """When each of those who cross this x eastwards first does, in order."""
    beyond = take.positions[..., 0] > x
    return np.sort(beyond.argmax(axis=0)[beyond.any(axis=0) & ~beyond[0]]) / take.fps


def flow(take, x):
    passed = passing_times(take, x)
    return (len(passed) - 1) / (passed[-1] - passed[0])


def density_and_speed(take, window=CORRIDOR_WINDOW):
    west, east, start, end = window
    positions = take.positions[round(start * take.fps) : round(end * take.fps)]
    inside = (positions[:-1, :, 0] > west) & (positions[:-1, :, 0] < east)
    speed = np.nanmean(np.diff(positions[..., 0], axis=0)[inside]) * take.fps
    return inside.sum(axis=1).mean() / ((east - west) * CORRIDOR), speed


def _present(take, every):
    for frame in range(0, take.frame_count, every):
        there = np.flatnonzero(np.isfinite(take.positions[frame, :, 0]))
        if len(there) > 1:
            yield there, take.positions[frame, there, :2]


def least_gap(take, every=1):
    """Metres between the two centres that come closest."""
    return min(cKDTree(at).query(at, 2)[0][:, 1].min() for _, at in _present(take, every))


def least_clearance(scenario, take):
    """Metres from the nearest wall, all of which are upright, to the centre that comes closest."""
    outlines = [piece.shape.vertices for piece in scenario.scenery.pieces]
    walls = [shapely.MultiPoint(each[:, :2]).convex_hull for each in outlines if each[:, 2].any()]
    points = take.positions[::4, :, :2].reshape(-1, 2)
    everyone = shapely.multipoints(points[np.isfinite(points[:, 0])])
    return shapely.distance(walls, everyone).min(initial=np.inf)


def lane_order(take, eastward, start, end):
    """The mean of ((same - other) / (same + other))² over those in a walker's lane, in the middle
    16 m: 1 for perfect lanes. A lane is 0.3 m to each side."""
    orders, signs = [], np.where(eastward, 1, -1)
    for frame in take.positions[round(start * take.fps) : round(end * take.fps) : 6]:
        inside = np.abs(frame[:, 0]) < 8
        lane = np.abs(frame[inside, 1, None] - frame[inside, 1]) < 0.3
        orders.append(((lane @ signs[inside] / lane.sum(axis=1)) ** 2).mean())
    return float(np.mean(orders))


def shiver(take):
    """Reversals of direction a second, among those who move under 0.1 m in that second. Moves of
    under a millimetre a frame cannot be seen, and do not count."""
    moves = np.diff(take.positions[..., :2], axis=0)
    seen = np.linalg.norm(moves, axis=2) > 1e-3
    reverses = ((moves[1:] * moves[:-1]).sum(axis=2) < 0) & seen[1:] & seen[:-1]
    second = round(take.fps)
    count = len(reverses) // second
    marks = take.positions[: count * second + 1 : second]
    stands = np.linalg.norm(np.diff(marks, axis=0), axis=2) < 0.1
    each = reverses[: count * second].reshape(count, second, -1).sum(axis=1)
    return float(each[stands].mean()) if stands.any() else 0.0


def square(seed=0, count=150, side=26.0):
    """People cross it in every direction, at about 0.2 persons/m²."""
    built = Set()
    built.floor((-1, -1), (side + 1, side + 1))
    starts, goals = (scattered((0, 0), (side, side), count, seed + k) for k in (0, 1))
    return leaving(
        built, *[([a], tuple(b)) for a, b in zip(starts, goals, strict=True)], radius=0.5
    )


def torso_overlap(take, every=6, turned=True):
    """The share of people and moments at which a torso, an ellipse of 0.46 by 0.26 m, reaches into
    another. Unless `turned`, each is taken to face the way that it moves."""
    around = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    outline, overlapping, total = 0.13 * np.cos(around) + 0.23j * np.sin(around), 0, 0
    places = take.positions[..., 0] + 1j * take.positions[..., 1]
    for frame in range(0, take.frame_count - 12, every):
        there = np.isfinite(places[frame + 12]) & np.isfinite(places[frame])
        at, travel = places[frame, there], places[frame + 12, there] - places[frame, there]
        heading = take.tracks.heading[take.tracks.rows(frame / take.fps), there]
        facing = np.exp(1j * (heading if turned else np.angle(travel)))
        a, b = (
            cKDTree(np.column_stack([at.real, at.imag])).query_pairs(0.46, output_type="ndarray").T
        )
        inside = ((at[a] - at[b])[:, None] + facing[a, None] * outline) / facing[b, None]
        hit = (np.hypot(inside.real / 0.13, inside.imag / 0.23) < 1).any(axis=1)
        overlapping, total = overlapping + len({*a[hit], *b[hit]}), total + len(at)
    return overlapping / total
