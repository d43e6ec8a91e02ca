"""Sight checked by brute force in float64: every ray against every triangle and every capsule."""

from typing import NamedTuple

import numpy as np
from perceiving import Watch, agent, sighted
from scipy.spatial.transform import Rotation
from solids import Set, placed


class Trial(NamedTuple):
    rays: int
    wrong_rays: int  # that stopped at another subject than the oracle's
    sightings: int
    false_sightings: int  # with no clear line, within the view, to the subject
    never_seen: int  # subjects


def triangle_distances(origins, directions, corners):
    """(rays, triangles) by Möller and Trumbore; infinite for a miss."""
    one, two = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    offset = origins[:, None] - corners[:, 0]
    p, q = np.cross(directions[:, None], two), np.cross(offset, one)
    with np.errstate(all="ignore"):
        scale = 1 / (p * one).sum(-1)
        u, v = (offset * p).sum(-1) * scale, (directions[:, None] * q).sum(-1) * scale
        away = (q * two).sum(-1) * scale
        return np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (away > 0), away, np.inf)


def capsule_distances(origins, directions, feet, heights):
    """(rays, agents): the nearest of a cylinder and two spheres."""
    radius, offset, ways = 0.115 * heights, origins[:, None] - feet, directions[:, None]

    def root(offset, ways):
        a, b, c = (ways**2).sum(-1), (offset * ways).sum(-1), (offset**2).sum(-1) - radius**2
        with np.errstate(all="ignore"):
            away = (-b - np.sqrt(b * b - a * c)) / a
        return np.where(away > 0, away, np.inf)

    side = root(offset[..., :2], ways[..., :2])
    level = offset[..., 2] + side * ways[..., 2]
    side[~((level >= radius) & (level <= heights - radius))] = np.inf
    ends = [root(offset - np.outer(z, (0, 0, 1)), ways) for z in (radius, heights - radius)]
    return np.minimum.reduce([side, *ends])


def random_trial(seed, steps=6):
    random, solids = np.random.default_rng(seed), Set()
    far = 5000.0 * (seed % 4 == 3)

    def somewhere():
        matrix = placed(*random.uniform(-7, 7, 2) + np.array([far, 0]), random.uniform(0, 1.5))
        turned = Rotation.from_rotvec(random.normal(size=3)).as_matrix()
        matrix[:3, :3] = turned * random.choice([-1, 1, 0.5], 3)
        return matrix

    for number in range(24):
        half = random.uniform(0.05, 0.6, 3) if number > 5 else np.array([0.05, 2.5, 2.5])
        traits = {"animated": number % 4 == 0, "see_through": number % 7 == 3}
        solids.box(-half, half, matrix=somewhere(), smart=True, **traits)
    places = [(x + far, y) for x in (-4, 0, 4) for y in (-2, 2)] + random.uniform(-1.5, 1.5, (6, 2))
    agents = [
        agent(f"{n}", x, y, random.uniform(0, 7), height=random.uniform(1.2, 2))
        for n, (x, y) in enumerate(places)
    ]
    angle, vertical, distance = random.uniform((0.8, 0.6, 5), (4.0, 2.0, 15))
    profile = sighted(angle=angle, vertical_angle=vertical, distance=distance)
    watch, totals, seen = Watch(solids, agents, profile, seed=seed), np.zeros(4, int), set()
    bodies, pieces = watch.bodies, solids.pieces
    clear = np.array([piece.see_through for piece in pieces] + [False] * len(agents))
    for _ in range(steps):
        bodies.head[:] = random.uniform(-0.7, 0.7, (len(agents), 2))
        watch.step(pieces={n: somewhere() for n, piece in enumerate(pieces) if piece.animated})
        cast, sensed = watch.minds.sensors.cast, watch.minds.sensed
        senders, rays = cast.labels[0], np.arange(len(cast.subject))
        origins, ways = bodies.eyes[senders], cast.directions
        matrices = [watch.stage.matrix(number) for number in range(len(pieces))]
        corners = [
            (piece.shape.vertices @ matrix[:3, :3].T + matrix[:3, 3])[piece.shape.triangles]
            for piece, matrix in zip(pieces, matrices, strict=True)
        ]
        people = capsule_distances(origins, ways, bodies.position, bodies.height)
        people[rays, senders] = np.inf
        things = [triangle_distances(origins, ways, each).min(axis=1) for each in corners]
        away = np.column_stack([*things, people])
        opaque = np.where(clear, np.inf, away)
        angles = np.column_stack([bodies.heading + bodies.head[:, 0], -bodies.head[:, 1]])
        forward, left, up = Rotation.from_euler("ZY", angles[senders]).inv().apply(ways).T
        in_view = abs(np.arctan2(left, forward)) <= angle / 2 + 1e-9
        in_view &= abs(np.arcsin(up)) <= vertical / 2 + 1e-9
        visible = (away <= np.minimum(opaque.min(axis=1), distance + 1e-3)[:, None]) & in_view[
            :, None
        ]
        ray, subject = visible.nonzero()
        allowed = set(zip(senders[ray].tolist(), subject.tolist(), strict=True))
        claimed = set(zip(sensed.mind.tolist(), sensed.subject.tolist(), strict=True))
        stopper = np.where(opaque.min(axis=1) <= cast.distance + 1e-3, opaque.argmin(axis=1), -1)
        totals += len(rays), np.sum(stopper != cast.subject), len(claimed), len(claimed - allowed)
        seen |= claimed
    return Trial(*totals.tolist(), len(agents) * (len(clear) - 1) - len(seen))
