"""Keeping the times to which a script's steps are pinned, by pace and by waiting."""

from collections.abc import Sequence
from math import inf

import numpy as np

from ...actions.actor import Actor
from ...actions.registry import verbs
from ...actions.tasks.walking import WAIST, ground_near
from ...actions.verb import Pin
from ...arrays import Array
from ...geometry import length_of, level_distance
from ...world.conduct import Step

ON_TIME = 0.25  # seconds
_DAWDLE = 0.6  # of its own speed. It waits before setting off, rather than go slower
_STARTING = 0.9  # seconds lost to turning, speeding up and slowing down
_LAST_STEP = 0.4  # seconds from counting as arrived to standing still
_BRAKING = 2.6  # twice the deceleration, m/s²


def _arrives(step: Step) -> bool:
    return verbs()[step.verb].pin == Pin.ARRIVAL


class Timekeeper:
    def __init__(self, actor: Actor, steps: Sequence[Step]) -> None:
        self._actor, self._steps = actor, steps
        self.pins_count = True  # only the first time through a script that repeats
        self.number: int | None = None  # of the step whose pace it sets
        self._pinned = 0
        self._ahead = (0.0, 0.0)  # metres and fixed seconds between this step's end and the pin
        self._start = 0.0  # the length of this step, as reckoned at its start
        self._late: dict[int, float] = {}
        self._spots: dict[int, int] = {}  # by step: which of its points it goes to
        actor.objects.journal.on("spot", lambda _, __, *row: self._spots.update([row]), actor.index)

    def spot(self, step: Step) -> Array:
        """Where a step ends."""
        if step.points is None:
            actor, exits = self._actor, self._actor.situation.scenario.key_locations
            if step.subject >= 0:
                return actor.situation.position_of(step.subject) - WAIST
            points = [each.position for each in exits if each.exit] or [actor.position]
            return min(points, key=lambda point: level_distance(point, actor.position))
        if step.verb == "FOLLOW_CURVE" or len(step.points) == 1:
            return step.points[-1]
        if (number := self._steps.index(step)) not in self._spots:
            self._spots[number] = chosen = int(self._actor.random.integers(len(step.points)))
            self._actor.objects.journal.note(self._actor.index, "spot", -1, number, chosen)
        return step.points[self._spots[number] % len(step.points)]

    def passes(self, number: int) -> bool:
        """Whether a step goes through its place without stopping."""
        step, upcoming = (
            self._steps[number],
            [s for s in self._steps[number + 1 :] if not s.meanwhile][:1],
        )
        onward = any(_arrives(each) and not each.after for each in upcoming)
        return step.verb == "GO_TO" and step.points is not None and step.facing is None and onward

    def _length(self, start: Array, step: Step) -> tuple[float, Array]:
        curve = step.points if step.verb == "FOLLOW_CURVE" else None
        goal = self.spot(step) if curve is None else curve[0]
        if np.isnan(goal[0]) or (spot := ground_near(self._actor, goal + WAIST, 3.0)) is None:
            return 0.0, start
        path = self._actor.situation.obstacles.router(self._actor.index).path(start, spot)
        length = level_distance(start, spot) if path is None else length_of(path)
        return (length, spot) if curve is None else (length + length_of(curve), curve[-1])

    def _look_ahead(self, number: int) -> bool:
        """Whether a pin is ahead, with nothing of unknown length before it."""
        metres = seconds = 0.0
        pins = (n for n in range(number, len(self._steps)) if self._steps[n].pin is not None)
        if not self.pins_count or (pinned := next(pins, None)) is None:
            return False
        self._start, here = self._length(self._actor.position.copy(), self._steps[number])
        for later, step in enumerate(self._steps[number + 1 : pinned + 1], number + 1):
            if _arrives(step):
                length, here = self._length(here, step)
                metres += length
            if later < pinned and step.verb not in ("GO_TO", "FOLLOW_CURVE") and not step.meanwhile:
                seconds += step.seconds + _STARTING
        self._pinned, self._ahead = pinned, (metres, seconds)
        return True

    def _time_left(self) -> float:
        pin = self._steps[self._pinned].pin
        assert pin is not None
        return pin - self._actor.time - self._ahead[1]

    def wait_before(self, number: int) -> float:
        """The seconds until a step is to begin. A walk waits if even a slow one would be early."""
        step, now = self._steps[number], self._actor.time
        if not _arrives(step):
            self.arrive(number)
            begins = verbs()[step.verb].pin == Pin.START and self.pins_count
            return step.pin - now if begins and step.pin is not None else 0.0
        if self._look_ahead(number) and self._pinned == number:
            speed = step.speed or self._actor.speed
            if self._start / (_DAWDLE * speed) + _STARTING < self._time_left():
                return self._time_left() - self._start / speed - _STARTING
        return 0.0

    def keep(self, number: int) -> None:
        """Set the pace of this step from here on, if a pin is ahead."""
        self.number = number if self._look_ahead(number) else None

    def stop_keeping(self, arrived: bool) -> None:
        if arrived and self.number is not None:
            self.arrive(self.number)
        self.number = None

    def pace(self) -> float | None:
        """The speed that keeps the pin, unless it is too near to matter."""
        assert self.number is not None
        actor, step = self._actor, self._steps[self.number]
        if actor.settled:  # at the object that it is to use
            self.stop_keeping(arrived=True)
            return None
        own, top = step.speed or actor.speed, max(actor.disposition.top_speed, actor.speed)
        metres = actor.situation.journeys.remaining(actor.index) + self._ahead[0]
        if verbs()[step.verb].usage:
            metres = max(
                metres, self._ahead[0] + level_distance(self.spot(step), actor.position) - 0.5
            )
        seconds = self._time_left()
        if self.passes(self._pinned):
            needed = (metres - self._steps[self._pinned].radius) / max(seconds, 1e-3)
        else:
            # It covers d in T at v with a stop at the end when d = v T - v² / 2a.
            room = (seconds + _LAST_STEP) ** 2 - 4 * metres / _BRAKING
            needed = _BRAKING / 2 * (seconds + _LAST_STEP - room**0.5) if room > 0 else inf
            needed = needed if seconds > 0 else inf
        ends_then = self._pinned == self.number or _arrives(self._steps[self._pinned])
        slowest = (0.25 if self._pinned == self.number else _DAWDLE) if ends_then else 1.0
        self._note(self._pinned, metres / top - seconds)
        return float(np.clip(needed, slowest * own, top)) if metres > 0.4 else None

    def arrive(self, number: int) -> None:
        if (pin := self._steps[number].pin) is not None and self.pins_count:
            late = self._actor.time - pin
            self._note(number, late)
            if late > ON_TIME:
                top = self._actor.disposition.top_speed
                self._actor.situation.report(
                    f"Agent '{self._actor.name}' is {late:.1f} s late for step {number + 1}, even "
                    f"at {top:g} m/s. Pin it later, or raise the profile's Top Speed."
                )

    def _note(self, number: int, late: float) -> None:
        """Estimates are noted too, since the take may end before the agent arrives."""
        late = round(late, 1) if late > ON_TIME else 0.0
        if self._late.get(number, 0.0) != late:
            self._late[number] = late
            self._actor.objects.journal.note(self._actor.index, "late", -1, number, late)
