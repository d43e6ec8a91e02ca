"""Sight checked by brute force in float64: every ray against every triangle and every capsule."""

from typing import NamedTuple

import numpy as np
from ivihumans.ivihumans_addon.core.world.signs import Sign
from perceiving import Watch, agent, sighted
from scipy.spatial.transform import Rotation
from solids import Set, placed


class Trial(NamedTuple):
    rays: int
    wrong_rays: int  # that stopped at another subject than the oracle's
    sightings: int
    false_sightings: int  # with no clear line, within the view, to the subject
    never_seen: int  # subjects
    acts: int  # waves and held things that were made out
    false_acts: int  # with no clear line, within the view, to the hand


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


def capsule_distances(origins, directions, feet, heights, radius):
    """(rays, agents): the nearest of a cylinder and two spheres."""
    offset, ways = origins[:, None] - feet, directions[:, None]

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
    # Every other one sits, and all wave with the left hand and hold something in the right.
    tall, count, acts = bodies.height, len(agents), np.zeros(2, int)
    seats = random.uniform(0.25, 0.5, count) * (np.arange(count) % 2)
    bodies.sit(seats.nonzero()[0], seats[seats > 0], at_once=True)
    bodies.width[:] = random.uniform(0.3, 0.55, count)
    bodies.held[:, 1] = 10
    turned = Rotation.from_euler("z", bodies.heading[:, None])
    feet = bodies.position - turned.apply((1, 0, 0)) * (0.22 * tall * (seats > 0))[:, None]
    levels = np.where(seats > 0, seats + 0.45 * tall, 0.936 * tall)
    eyes, tops = feet + np.outer(levels, (0, 0, 1)), levels + 0.064 * tall
    hands = {
        "WAVE": eyes + turned.apply((0.1, 0.19, 0.034)) * tall[:, None],
        "HOLD": eyes + turned.apply((0.24, -0.11, -0.316)) * tall[:, None],
    }

    def distances(origins, ways, senders):
        people = capsule_distances(origins, ways, feet, tops, bodies.width / 2)
        people[np.arange(len(ways)), senders] = np.inf
        things = [triangle_distances(origins, ways, each).min(axis=1) for each in corners]
        return np.column_stack([*things, people])

    def are_in_view(ways, senders):
        angles = np.column_stack([bodies.heading + bodies.head[:, 0], -bodies.head[:, 1]])
        forward, left, up = Rotation.from_euler("ZY", angles[senders]).inv().apply(ways).T
        across = abs(np.arctan2(left, forward)) <= angle / 2 + 1e-9
        return across & (abs(np.arcsin(up)) <= vertical / 2 + 1e-9)

    def is_hidden(sender, seen):
        offset = hands[seen.verb][seen.actor - len(pieces)] - eyes[sender]
        length = np.linalg.norm(offset)
        away = distances(eyes[[sender]], offset[None] / length, [sender])[0]
        first = np.where(clear, np.inf, away).argmin()
        own = first == (seen.actor if seen.verb == "WAVE" else seen.target)
        blocked = not (own or clear[first]) and away[first] < length - 0.021
        return blocked or length > distance or not are_in_view(offset[None] / length, [sender])[0]

    for step in range(steps):
        for who in range(count):
            bodies.hide(who, step - 1)
            bodies.show(who, Sign(step, "WAVE", "wave", seen_within=40, hand=0, calls=True))
        bodies.head[:] = random.uniform(-0.7, 0.7, (len(agents), 2))
        watch.step(pieces={n: somewhere() for n, piece in enumerate(pieces) if piece.animated})
        cast, sensed = watch.minds.sensors.cast, watch.minds.sensed
        senders, rays = cast.labels[0], np.arange(len(cast.subject))
        origins, ways = eyes[senders], cast.directions
        matrices = [watch.stage.matrix(number) for number in range(len(pieces))]
        corners = [
            (piece.shape.vertices @ matrix[:3, :3].T + matrix[:3, 3])[piece.shape.triangles]
            for piece, matrix in zip(pieces, matrices, strict=True)
        ]
        away, in_view = distances(origins, ways, senders), are_in_view(ways, senders)
        opaque = np.where(clear, np.inf, away)
        visible = (away <= np.minimum(opaque.min(axis=1), distance + 1e-3)[:, None]) & in_view[
            :, None
        ]
        ray, subject = visible.nonzero()
        allowed = set(zip(senders[ray].tolist(), subject.tolist(), strict=True))
        claimed = set(zip(sensed.mind.tolist(), sensed.subject.tolist(), strict=True))
        stopper = np.where(opaque.min(axis=1) <= cast.distance + 1e-3, opaque.argmin(axis=1), -1)
        totals += len(rays), np.sum(stopper != cast.subject), len(claimed), len(claimed - allowed)
        seen |= claimed
        for who in range(count):
            for each in watch.minds.observations(who, only_new=True):
                acts += 1, is_hidden(who, each)
    return Trial(*totals.tolist(), len(agents) * (len(clear) - 1) - len(seen), *acts.tolist())
