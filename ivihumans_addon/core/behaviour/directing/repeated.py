"""How much of an earlier take each agent repeats."""

from collections.abc import Collection, Mapping
from math import ceil, inf

import numpy as np

from ...actions.posing import cues_of, touches
from ...arrays import Array
from ...perception.read_records import Recollection
from ...take import Take
from ...take.past import Past
from ...world.bodies import Posture
from ...world.clock import STEP
from ...world.scenario import Scenario
from ...world.scenery import Scenery

RISING = 1.5  # seconds that standing up takes
_PAUSE, _TAIL = 26, 6  # steps: the longest in a move onto a seat, and from its last to its end
_UNMOVED = 0.02  # metres
_AFTERMATH = 2 * STEP  # in which its director notes that a gesture is done


def step_time(time: float) -> float:
    """The time of the first step that is not before this."""
    return ceil(time / STEP - 1e-6) * STEP


def past_of(
    take: Take,
    scenario: Scenario,
    locked: Collection[int],
    cut: float,
    seconds: float,
    stops: Mapping[int, float] | None = None,
) -> Past:
    """`locked` holds ids. Everyone else repeats the take up to `cut`, a step's time or -inf.

    `stops` has, by id, the time at which a lock ends early.
    """
    known = {id_: column for column, id_ in enumerate(take.ids)}
    columns = np.array([known.get(agent.id, -1) for agent in scenario.agents])
    tracks, until = take.tracks, np.where(columns >= 0, cut, -inf)
    end = step_time(float(tracks.times[-1]))
    until[np.isin([agent.id for agent in scenario.agents], list(locked)) & (columns >= 0)] = end
    for row, agent in enumerate(scenario.agents if stops else ()):
        if stops and agent.id in stops:
            until[row] = max(
                step_time(stops[agent.id]) if stops[agent.id] > tracks.start else -inf, cut
            )
    _finish_what_is_begun(take, columns, until)
    until[until >= step_time(seconds)] = inf

    subjects = np.full(len(take.subjects), -1)
    subjects[: take.first_agent] = _things_now(take, scenario.scenery)
    (repeating,) = np.nonzero(columns >= 0)
    subjects[take.first_agent + columns[repeating]] = len(scenario.scenery.things) + repeating
    return Past(take, cut, columns, until, subjects)


def _things_now(take: Take, scenery: Scenery) -> list[int]:
    """Each of the take's things by its name; a smart object with a new one, by where it stands."""
    numbers = {thing.name: index for index, thing in enumerate(scenery.things)}
    found = [numbers.get(name, -1) for name in take.subjects[: take.first_agent]]
    new = set(numbers.values()).difference(found)
    strangers = sorted(index for index in new if scenery.things[index].smart)
    for subject, centre in Recollection(take.records).smart.tolist() if strangers else ():
        if strangers and subject < len(found) and found[subject] < 0:
            gaps = [np.linalg.norm(scenery.things[index].centre - centre) for index in strangers]
            if min(gaps) < _UNMOVED:
                found[subject] = strangers.pop(int(np.argmin(gaps)))
    return found


def _finish_what_is_begun(take: Take, columns: Array, until: Array) -> None:
    """Put off `until` past a reach, a ride, or a move onto or off a seat."""
    tracks, agent_of = take.tracks, {column: a for a, column in enumerate(columns.tolist())}
    last = len(tracks.root) - 1
    for given in sorted(cues_of(take), key=lambda given: given.cue.start):
        cue, agent = given.cue, agent_of.get(given.agent)
        begins = cue.end - RISING if cue.gesture.seats else cue.start
        if (
            agent is not None
            and (touches(cue) or cue.gesture.seats)
            and begins < until[agent] < cue.end + _AFTERMATH
        ):
            until[agent] = step_time(min(cue.end + _AFTERMATH, tracks.times[last]))
    rows = tracks.rows(np.clip(until, tracks.start, tracks.times[last]))
    carried = np.isin(tracks.posture[rows, columns], (Posture.RIDING, Posture.SEATED))
    for agent in np.flatnonzero(carried & (until > -inf)):
        root, posture = (
            each[rows[agent] :, columns[agent]] for each in (tracks.root, tracks.posture)
        )
        slides = (posture == Posture.SEATED) & np.diff(root, axis=0, append=root[-1:]).any(axis=1)
        # The body keeps still in the middle of such a move, as it sinks or rises.
        slides = np.convolve(slides, np.ones(_PAUSE + _TAIL))[_PAUSE:][: len(root)] > 0
        (over,) = np.nonzero(~slides & (posture != Posture.RIDING))
        steps = int(over[0]) if len(over) else len(root) - 1
        until[agent] = step_time(float(until[agent]) + steps * STEP)
