"""The episodes that cues call for: poses that were asked for, and the lap of whoever sits."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ...world.bodies import SITTING_DOWN
from ..cues import Cue
from ..idle_episode import Episode
from ..surroundings import Surroundings
from .habits import HABITS

_ANY_SEAT = Surroundings(seat=0.46)


def seat_at(cues: Sequence[Cue], time: float) -> Cue | None:
    return next((c for c in cues if c.gesture.seats and c.start <= time < c.end), None)


def laps(cues: Sequence[Cue], throw: float) -> list[Episode]:
    return [Episode("LAP", c.start, c.end, 1, throw, _ANY_SEAT) for c in cues if c.gesture.seats]


def asked(
    cues: Sequence[Cue], feel: Callable[[float], Surroundings] | None = None
) -> list[Episode]:
    """`feel` gives the surroundings at a time. Without it there is nothing but the seat."""
    episodes = []
    for cue in (each for each in cues if each.gesture.idles):
        name, seat = str(cue.settings.get("pose", cue.gesture.idles)), seat_at(cues, cue.middle)
        name = {("LEAN", True): "LEAN_BACK", ("ELBOWS", False): "LEAN"}.get(
            (name, bool(seat)), name
        )
        start, end = cue.start, cue.end
        if seat and name in HABITS and not HABITS[name].stands:
            start, end = max(start, seat.start + SITTING_DOWN), min(end, seat.end - SITTING_DOWN)
        settled = max(start + 1.0, seat.start + 2 * SITTING_DOWN if seat else -np.inf)
        episode = Episode(name, start, end, cue.side, cue=cue)
        if feel or seat:
            episode = replace(episode, around=feel(min(settled, cue.middle)) if feel else _ANY_SEAT)
        episodes.append(episode)
    return episodes


def fault_of(episode: Episode) -> str:
    """Why it cannot be shown, if there is a reason."""
    around, habit = episode.around, HABITS.get(episode.habit)
    if habit is None:
        return f"there is no pose '{episode.habit}'"
    if not (habit.stands if around.seat is None else habit.sits):
        return f"{habit.label} is for someone who {'sits' if around.seat is None else 'stands'}"
    if episode.habit == "LEAN" and not around.bears:
        return "no wall or rail is within reach"
    return ""
