"""Read a screenplay's direction, such as `{sit on Bench | for: 5}`, as a verb of the registry."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from math import radians
from typing import Any

from ..actions.action import Action, Setting
from ..actions.parameters import Parameter
from ..actions.registry import check, listed_verbs, verb_named
from ..actions.verb import Target, Verb
from ..problems import AuthoringError
from .name_lookup import suggestion
from .wording import folded, number_in, quoted, seconds_in, unquoted

_PREPOSITION = re.compile(r"(?i)^(?:at|to|towards|on|in|with|from|by)\s+")
_YES_NO = {"yes": True, "no": False}


@dataclass(frozen=True)
class Direction:
    verb: str
    target: str = ""  # the name of an object, an agent or a key location
    seconds: float = 0.0  # 0 for the verb's own
    parameters: tuple[tuple[str, Setting], ...] = ()

    @property
    def holds_up(self) -> bool:
        """Whether the words after it wait until it is done."""
        return verb_named(self.verb).moves


def written_name(verb: Verb) -> str:
    # "look at" is the glance, so the verb that also turns the body keeps its underscore.
    return verb.name.lower() if verb.name == "LOOK_AT" else verb.name.lower().replace("_", " ")


def written_direction(verb: Verb, target: str) -> str:
    """Without its curly brackets."""
    return (
        f"{written_name(verb)} {quoted(target) if _PREPOSITION.match(target) else target}".strip()
    )


def read_direction(inside: str, others: Iterable[str]) -> Direction:
    """`others` are the words that may stand in curly brackets besides verbs."""
    head, *options = (part.strip() for part in inside.split("|"))
    verb, rest = _leading_verb(head, others)
    declared = {each.name: each for each in verb.parameters if not each.internal}
    parameters, seconds = dict[str, Setting](), 0.0
    if rest and not verb.target:
        texts = (name for name, each in declared.items() if isinstance(each.default, str))
        if (name := next(texts, None)) is None:
            raise _unreadable(inside, verb)
        parameters[name], rest = _value(declared[name], rest), ""
    if verb.needs_target and not rest:
        raise _unreadable(inside, verb)
    for option in options:
        written, value = [*re.split(r"\s*[:=\uff1a]\s*", option, maxsplit=1), ""][:2]
        if (name := folded(written).replace(" ", "_")) == "for":
            seconds = seconds_in(value)
        elif name in declared:
            parameters[name] = _value(declared[name], value)
        else:
            raise AuthoringError(
                f"{verb.label} has no '{written}'. It takes {', '.join(['for', *declared])}."
            )
    check(Action(verb.name, subject=0 if rest else -1, parameters=parameters))
    return Direction(verb.name, _target(rest), seconds, tuple(parameters.items()))


def read_stage_direction(inside: str) -> Direction | None:
    """`(waves)` or `(points at Vase)`. Only gestures count, so that a note never moves anybody."""
    word, _, rest = inside.partition(" ")
    for verb in listed_verbs():
        worded = any(isinstance(each.default, str) for each in verb.parameters)
        if verb.task or verb.moves or worded or folded(word) not in _inflected(verb.name.lower()):
            continue
        if bool(verb.target & Target.ANY) if rest else not verb.needs_target:
            return Direction(verb.name, _target(rest))
    return None


def _inflected(word: str) -> set[str]:
    stems = (word, word.removesuffix("e"), word + word[-1])
    return {word, f"{word}s", f"{word}es", *(f"{stem}ing" for stem in stems)}


def _leading_verb(head: str, others: Iterable[str]) -> tuple[Verb, str]:
    """The longest verb that it begins with, and what follows."""
    names = {written_name(verb): verb for verb in listed_verbs()}
    names |= {verb.name.lower(): verb for verb in listed_verbs()}
    breaks = [*re.finditer(r"\s*[:\uff1a]\s*|\s+|$", head)]
    for found in reversed(breaks):
        if verb := names.get(" ".join(head[: found.start()].casefold().split())):
            return verb, head[found.end() :]
    word, known = head[: breaks[0].start()], [*map(written_name, listed_verbs()), *others]
    mend = suggestion(word, known, f"The directions are {', '.join(known)}.")
    raise AuthoringError(f"there is no direction '{word}'. {mend}")


def _target(rest: str) -> str:
    return unquoted(_PREPOSITION.sub("", rest))


def _unreadable(inside: str, verb: Verb) -> AuthoringError:
    name = "Ben" if verb.target == Target.AGENT else "Vase"
    example = f"{written_name(verb)} {name * verb.needs_target}".strip()
    return AuthoringError(f"{{{inside}}} cannot be read. Write it as {{{example}}}.")


def _value(parameter: Parameter[Any], written: str) -> Setting:
    """An angle is written in degrees."""
    is_text = isinstance(parameter.default, str)
    chosen = {folded(each): each if is_text else n for n, each in enumerate(parameter.choices)}
    if words := _YES_NO if isinstance(parameter.default, bool) else chosen:
        if folded(written) not in words:
            raise AuthoringError(f"{parameter.name} is {' or '.join(words)}, not '{written}'.")
        return words[folded(written)]
    if is_text:
        return unquoted(written)
    number = number_in(written)
    if isinstance(parameter.default, int) and number.is_integer():
        return int(number)
    return radians(number) if parameter.unit == "rad" else number
