"""Keeping crowds out of a zone round the camera, and out of what a story is showing."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..actions.situation import Situation
from ..arrays import Array
from ..perception.camera_view import Shot
from ..world.bodies import Bodies
from .off_camera import Wings
from .sites import clear_of

_MARGIN = 0.9  # metres outside the zone at which people pass
_FORESIGHT = 4.0  # seconds
_REACTION = 0.6  # seconds of the camera's travel that are added to that
_HURRY = 2.2  # m/s
_CUT = 15.0  # m/s at which the camera has jumped rather than moved
_MIDDLE = 0.9  # metres: half a person's height


@dataclass(frozen=True, eq=False)
class Zone:
    """A ball round the lens, as an `Area`: it holds the ground from which a body reaches it."""

    centre: Array  # (3,) metres
    radius: float

    def reach(self, z: Array) -> Array:
        """Its radius on the ground at these heights."""
        above = np.maximum(np.abs(self.centre[2] - z - _MIDDLE) - _MIDDLE, 0)
        return np.sqrt(np.maximum(self.radius**2 - above**2, 0))

    def holds(self, points: Array) -> Array:
        reach = self.reach(points[:, 2])
        return (reach > 0) & (np.hypot(*(points - self.centre).T[:2]) < reach + _MARGIN)


def places_outside(
    zone: Zone, wings: Wings, bodies: Bodies, agents: Array
) -> Iterator[tuple[int, Array]]:
    """For each of these agents that has any, the nearest free ground outside the zone."""
    if not len(agents):
        return
    points, parts = wings.sites.points, wings.parts_of(bodies.position[agents])
    vacant = clear_of(points, bodies.position[bodies.present]) & ~zone.holds(points)
    for agent, part in zip(agents.tolist(), parts, strict=True):
        if len(free := np.flatnonzero(vacant & (wings.sites.parts == part))):
            site = free[np.linalg.norm(points[free] - bodies.position[agent], axis=1).argmin()]
            vacant[site] = False
            yield agent, points[site]


def keep_clear(situation: Situation, members: Array, shot: Shot, radius: float) -> None:
    """Turn these agents aside for one step, from the camera and from where it is about to cut."""
    row = shot.row(situation.time)
    coming = shot.eyes[row : shot.row(situation.time + _FORESIGHT + radius) + 1]
    moves = np.diff(coming, axis=0, append=coming[-1:]) * shot.fps
    cuts = np.linalg.norm(moves, axis=1) > _CUT
    moves[cuts] = 0
    zones = [(coming[0], moves[0] * (situation.time >= 0))]
    zones += [(coming[cut + 1], np.zeros(3)) for cut in np.flatnonzero(cuts)[:1]]
    for eye, velocity in reversed(zones):
        _swerve(situation, members, Zone(eye, radius), complex(*velocity[:2]))


def go_round(situation: Situation, members: Array, points: Array) -> None:
    """Turn these agents aside for one step, from the ground between (n, 3) points."""
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = np.hypot(*(points - middle).T[:2]).max()
    _swerve(situation, members, Zone(middle + np.array([0, 0, _MIDDLE]), max(radius, 0.3)), 0j)


def _swerve(situation: Situation, members: Array, zone: Zone, drift: complex) -> None:
    """Each heads along the tangent to the zone, as seen from the moving camera."""
    position, traffic = situation.bodies.position, situation.traffic
    margin = _MARGIN + _REACTION * min(abs(drift), _HURRY)
    offsets = (position[:, 0] - zone.centre[0]) + 1j * (position[:, 1] - zone.centre[1])
    near = np.abs(offsets) < zone.radius + margin + _FORESIGHT * (1.5 + abs(drift))
    agents = np.flatnonzero(near & members)
    reach = zone.reach(position[agents, 2])
    agents, guard = agents[reach > 0], reach[reach > 0] + margin
    distance = np.abs(offsets[agents]) + 1e-9
    inwards = -offsets[agents] / distance
    own = traffic.intended(agents) @ (1, 1j)
    relative = (own - drift) * inwards.conj()
    depth = np.maximum(guard - distance, 0)
    tangent, bearing = np.arcsin(np.minimum(guard / distance, 1)), np.angle(relative)
    closing = (np.abs(bearing) < tangent) & (relative.real * _FORESIGHT > distance - guard)
    turned = np.abs(relative) * np.exp(1j * np.copysign(tangent, bearing))
    wanted = np.where(closing, drift + turned * inwards, own)
    # Whoever is bound for a place inside it waits at its edge.
    end = offsets[agents] + own / (np.abs(own) + 1e-9) * np.minimum(
        traffic.walkers["left"][agents], 1e6
    )
    barred = (np.abs(end) < guard) & (abs(drift) < 0.1)
    wanted = np.where(barred & closing, own * np.clip(distance - guard, 0, 1), wanted)
    # Dodging somebody may have taken it into the margin, and getting out then comes first.
    urgency = np.minimum(2 * depth / _MARGIN, 1)
    # Sideways from a moving camera, or a wave of people builds up before it.
    aside = 1j * drift * np.sign((offsets[agents] * drift.conjugate()).imag)
    wanted += urgency * (drift / 2 + aside - 1.5 * inwards - wanted)
    wanted *= np.minimum(_HURRY / (np.abs(wanted) + 1e-9), 1)
    turning = closing | (depth > 0)
    traffic.swerve(agents[turning], np.column_stack([wanted.real, wanted.imag])[turning])
