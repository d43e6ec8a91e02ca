"""The times of an action's phases, as it is shown, cut short and ended."""

from math import isnan

from ..world.clock import STEP
from .action import Action, BodyPart, Phases, State
from .registry import verbs


def _ending(action: Action, start: float, end: float) -> Phases:
    fade = min(verbs()[action.verb].release, (end - start) / 2)
    return Phases(action.phases.approach, start, end - fade, end)


def shown(action: Action, now: float) -> Action:
    """With its gesture begun: at its own time, unless another action kept it waiting."""
    start = now
    if not isnan(action.phases.perform):  # it is carried on from a take
        start = action.phases.perform
    elif action.at is not None:
        start = max(action.at, now) if action.after >= 0 else action.at
    # A gaze that an action holds is in the tracks already.
    posed = action.blends or not BodyPart.EYES & (action.parts or 0)
    return action.but(
        state=State.PERFORMING,
        phases=_ending(action, start, start + action.seconds),
        shown=posed and verbs()[action.verb].gesture is not None,
    )


def ending_at(action: Action, time: float) -> Action:
    """With its gesture longer or shorter. A moving target keeps its times."""
    _, start, _, end = action.phases
    time, points = max(time, start), action.points
    if points is not None and len(points) > 1 and time < end:
        points = points[: round((len(points) - 1) * (time - start) / (end - start)) + 1]
    return action.but(phases=_ending(action, start, time), points=points)


def is_unmade(action: Action) -> bool:
    """Whether it is a gesture that ends as it begins."""
    return action.shown and action.phases.end <= action.phases.perform


def ended(action: Action, now: float, state: State, reason: str) -> Action:
    """A gesture that is cut short still has its release."""
    approach, perform, release, end = action.phases
    if not action.shown:
        if release <= now and state == State.INTERRUPTED:
            state = State.DONE
        release = now if isnan(release) and not isnan(perform) else release
        phases = Phases(now if isnan(approach) else approach, perform, release, now)
        action = action.but(phases=phases)
    elif end > (last := now + verbs()[action.verb].release) + 1e-9:
        action = ending_at(action, last)
    elif end <= now + STEP and not is_unmade(action):
        state = State.DONE
    reason = "" if state == State.DONE else reason or action.reason
    return action.but(state=state, reason=reason)
