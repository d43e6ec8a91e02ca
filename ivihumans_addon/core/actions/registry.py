"""The registry of verbs: every module in `verbs/`."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from math import inf
from pkgutil import iter_modules
from types import MappingProxyType

import numpy as np

from ..motion.cues import Gesture
from ..problems import AuthoringError
from ..world.smart import Offer
from .action import Action
from .usage import Usage
from .verb import Verb

_NO_GESTURE = Gesture()


@cache
def verbs() -> Mapping[str, Verb]:
    """By name, in alphabetical order."""
    package = import_module(".verbs", __package__)
    modules = (f"{package.__name__}.{each.name}" for each in iter_modules(package.__path__))
    found: list[Verb] = [import_module(module).VERB for module in modules]
    if len({verb.number for verb in found}) < len(found):
        raise ValueError("Two verbs have one name, or names that give one stored number.")
    return MappingProxyType({verb.name: verb for verb in sorted(found, key=lambda v: v.name)})


def listed_verbs() -> list[Verb]:
    """Those that an author or a client may choose."""
    return [verb for verb in verbs().values() if verb.listed]


def verb_named(name: str) -> Verb:
    if (verb := verbs().get(name)) is None:
        listed = ", ".join(verb.name for verb in listed_verbs())
        raise AuthoringError(f"There is no verb {name!r}. Choose one of {listed}.")
    return verb


def gesture_of(action: Action) -> Gesture:
    """A blank one, for a verb that has none."""
    return verb_named(action.verb).gesture or _NO_GESTURE


def usage_of(offer: Offer) -> Usage:
    """A verb with no usage of its own is done at the slot, as the motion of a USE is."""
    usage = verbs()[offer.verb].usage or verbs()["USE"].usage
    assert usage
    return usage


def check(action: Action) -> None:
    """Raise an `AuthoringError` if an action from outside makes no sense in any scene."""
    verb = verb_named(action.verb)
    declared = {each.name: each for each in verb.parameters}
    for name, value in action.parameters.items():
        if name not in declared:
            takes = ", ".join(declared) or "no parameters"
            raise AuthoringError(f"{verb.label} has no '{name}'. It takes {takes}.")
        if wanted := declared[name].fault(value):
            raise AuthoringError(f"The {name} of {verb.label} must be {wanted}, not {value!r}.")
    if verb.needs_target and action.target is None and len(action.actors) < 2:
        raise AuthoringError(f"{verb.label} needs a target.")
    if action.points is not None and not (len(action.points) and np.isfinite(action.points).all()):
        raise AuthoringError(f"The target of {verb.label} must be finite points (x, y, z).")
    if not (action.seconds >= 0 and 0 <= action.spread < inf and abs(action.at or 0.0) < inf):
        raise AuthoringError(f"The times of {verb.label} must be numbers of seconds, from 0.")
    if not 0 <= action.share <= 1:
        raise AuthoringError(f"The share of a crowd that does {verb.label} must be from 0 to 1.")
