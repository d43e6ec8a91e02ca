"""Being carried by an escalator or a lift."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Record
from ..geometry import bearing, turn_between
from ..motion.signals import ease
from ..navigation.walkers import CARRIED
from ..world.bodies import Bodies
from ..world.clock import STEP
from ..world.layout import Link

_HEADWAY = 0.8  # metres between two people on an escalator


class Ride(NamedTuple):
    link: int
    back: bool
    start: Array  # (3,) on the ground
    end: Array

    @classmethod
    def of(cls, record: Record) -> "Ride":
        start, end = (np.array([record[axis + side] for axis in "xyz"]) for side in "01")
        return cls(int(record["link"]), bool(record["back"]), start, end)


class Rides:
    def __init__(self, links: Sequence[Link], bodies: Bodies) -> None:
        self._links, self._bodies = links, bodies
        # For each rider: its ride, and when it boarded.
        self._riders: dict[int, tuple[Ride, float]] = {}
        self._last_boarded: dict[int, float] = {}

    def __contains__(self, agent: int) -> bool:
        return agent in self._riders

    def of(self, agent: int) -> Ride:
        return self._riders[agent][0]

    def drop(self, agent: int) -> None:
        self._riders.pop(agent, None)
        self._bodies.alight(agent)

    def _seconds(self, ride: Ride) -> float:
        return max(
            float(np.linalg.norm(ride.end - ride.start)) / self._links[ride.link].speed, STEP
        )

    def board(self, agent: int, ride: Ride, time: float) -> bool:
        """Returns whether it could, now."""
        link = self._links[ride.link]
        if link.lift:
            # It stands open at its start from time 0, and leaves with whoever is there by then.
            half = link.dwell + self._seconds(ride)
            if (time - link.dwell - ride.back * half + STEP / 2) % (2 * half) >= STEP:
                return False
        elif (time - self._last_boarded.get(ride.link, -np.inf)) * link.speed < _HEADWAY:
            return False
        self._last_boarded[ride.link] = time
        self._riders[agent] = (ride, time)
        self._bodies.board(agent, ride.link, ride.start)
        return True

    def carry(self, time: float, modes: Array) -> list[int]:
        """Move the riders to where they are at this time. Returns those whose ride is over."""
        bodies, over = self._bodies, []
        for agent, (ride, since) in list(self._riders.items()):
            if modes[agent] != CARRIED:
                self.drop(agent)
                continue
            share, way = min((time - since) / self._seconds(ride), 1.0), ride.end - ride.start
            if self._links[ride.link].lift:
                share = float(ease(share))
            else:
                # It moves to the middle of its step, within a second.
                left = min(1.0, self._seconds(ride)) - (time - since)
                bodies.place[agent] *= left / (left + STEP) if left > 0 else 0.0
                turn = turn_between(bodies.heading[agent], bearing(ride.start, ride.end))
                bodies.heading[agent] += 0.15 * turn
            bodies.ride(agent, ride.start + way * share)
            if share == 1:
                over.append(agent)
                self.drop(agent)
        return over
