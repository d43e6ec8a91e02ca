"""Give an action its target, in the form that its verb takes."""

from dataclasses import replace

from ..arrays import Array
from ..problems import AuthoringError
from ..world.smart import Aim
from .action import Action
from .registry import verb_named
from .verb import Target

_KINDS = {
    Target.POINT: "a place",
    Target.THING: "an object",
    Target.AGENT: "an agent",
    Target.CURVE: "a curve",
    Target.DIRECTION: "a direction",
}


def target_kind(verb_name: str, title: str, kinds: Target) -> Target:
    """As which of `kinds` a verb takes a target: a subject if it can, so as to follow it."""
    verb = verb_named(verb_name)
    for kind in (Target.AGENT, Target.THING, Target.CURVE, Target.POINT, Target.DIRECTION):
        if kind in kinds & verb.target:
            return kind
    takes = " or ".join(words for kind, words in _KINDS.items() if kind in verb.target)
    raise AuthoringError(f"{verb.label} takes {takes or 'no target'}, not {title}.")


def aimed(action: Action, title: str, kinds: Target, subject: int, points: Array) -> Action:
    """`subject` and (n, 3) `points` both stand for the target, as far as its `kinds` call for."""
    if target_kind(action.verb, title, kinds) in Target.SUBJECT:
        return replace(action, subject=subject)
    return replace(action, points=points)


def with_aim(action: Action, aim: Aim | None) -> Action:
    """With the author's own target in place of the one that it has, if there is one."""
    if aim is None:
        return action
    verb, points = verb_named(action.verb), aim.points
    arriving = {"place": aim.title} | ({} if aim.facing is None else {"facing": aim.facing})
    parameters = {**verb.taken_from(arriving), **action.parameters}
    parameters |= verb.taken_from({"directed": True})
    points = points if points is None or verb.moves else points[:1]
    return replace(action, subject=aim.subject, points=points, parameters=parameters)
