"""Shown actions as cues, which are what `core/motion` poses a body from."""

from typing import NamedTuple

from ..arrays import Array
from ..motion.cues import Cue
from ..motion.skeleton import Part
from ..take import Take
from .action import Action
from .parameters import FACING, HAND, MOVES, NAME, PRIORITY, SOUND, TEXT, WEIGHT
from .record import actions_of
from .registry import verb_named, verbs
from .verb import Verb

POSED = (FACING, HAND, MOVES, NAME, PRIORITY, SOUND, TEXT, WEIGHT)  # the parameters that a cue has


class ShownCue(NamedTuple):
    agent: int
    cue: Cue
    prop: int  # the subject that it is aimed at, or -1
    action: Action


def cue_of(action: Action, origin: Array, first_agent: int = 0) -> Cue:
    """Its target is in metres from `origin`."""
    verb, (_, start, _, end) = verb_named(action.verb), action.phases
    assert verb.gesture is not None
    return Cue(
        verb.gesture,
        start,
        end - start,
        None if action.points is None or not verb.aims else action.points - origin,
        side=HAND.of(action),
        name=TEXT.of(action) or NAME.of(action),
        weight=WEIGHT.of(action),
        priority=PRIORITY.of(action),
        parts=frozenset(part for part in Part if MOVES.of(action) >> part & 1),
        sound=SOUND.of(action),
        settings=action.parameters,
        partner=action.subject - first_agent if verb.gesture.paired else -1,
    )


def touches(cue: Cue) -> bool:
    """Whether it is made at one spot, on a thing or with a partner."""
    return cue.gesture.reaches or (cue.gesture.paired and not cue.gesture.lasts)


def verb_of(cue: Cue) -> Verb:
    return next(verb for verb in verbs().values() if verb.gesture is cue.gesture)


def cues_of(take: Take) -> list[ShownCue]:
    """`agent` is a column of the take, and targets are from its tracks' origin."""
    origin, first_agent = take.tracks.origin, take.first_agent
    return [
        ShownCue(action.agent, cue_of(action, origin, first_agent), action.subject, action)
        for action in actions_of(take)
        if action.shown
    ]
