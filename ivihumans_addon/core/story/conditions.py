"""Preconditions in words, and whether they hold."""

import re
from collections.abc import Callable
from dataclasses import replace

from ..problems import AuthoringError
from .name_lookup import suggestion
from .units import Check, Condition, Precondition, Relation
from .wording import QUOTES, quoted, seconds_in, unquoted

_RELATIONS = {
    Relation.AT_LEAST: ("is at least", ">=", "\u2265"),
    Relation.AT_MOST: ("is at most", "<=", "\u2264"),
    Relation.ABOVE: ("is above", "is over", ">"),
    Relation.BELOW: ("is below", "is under", "<"),
    Relation.IS: ("is", "==", "="),
}
_RELATION = "|".join(
    rf"(?P<{relation.name}>{'|'.join(rf' {w} ' if w[0] == 'i' else w for w in words)})"
    for relation, words in _RELATIONS.items()
)
_FORMS = {
    Check.SAID: r"(?:viewer )?(?:said|asked) (?P<text>.+)",
    Check.PLAYED: r"played (?P<text>.+)",
    Check.AFTER: r"after (?P<value>.+)",
    Check.NOTICED: r"(?:(?P<who>.+?) )??(?:has )?noticed (?P<subject>.+)",
    Check.KNOWS: r"(?:(?P<who>.+?) )??knows (?:of )?(?P<subject>.+)",
    Check.NEAR: r"(?:(?P<who>.+?) )??(?:is )?near (?P<subject>.+)",
    Check.PROPERTY: rf"(?P<text>.+?) of (?P<subject>.+?)(?:(?:{_RELATION})(?P<value>.+))?",
}
_VERBS = ("said", "noticed", "knows", "near", "played", "after")
_HELP = (
    'Write one such as: said "dragon"; Ada noticed Vase; viewer near Door; '
    "loudness of Bell is above 60."
)
_LONGEST = 500  # characters


def read_precondition(written: str, origin: str) -> Precondition:
    if len(written) > _LONGEST:
        raise AuthoringError(f"a precondition has at most {_LONGEST} characters. Shorten it.")
    written = " ".join(written.split()).removesuffix(".")
    # What is in quotes is a name, whatever words it has.
    masked = re.sub(f"[{QUOTES}][^{QUOTES}]*[{QUOTES}]", lambda m: "_" * len(m[0]), written)
    conditions, start, alternative = [], 0, False
    for joint in re.finditer(r"(?i) (and|or) |$", masked):
        span = slice(start, joint.start())
        condition = _condition(written[span], masked[span])
        conditions.append(replace(condition, alternative=alternative, origin=origin))
        start, alternative = joint.end(), (joint[1] or "").lower() == "or"
    return tuple(conditions)


def _condition(written: str, masked: str) -> Condition:
    if denial := re.search(r"(?i)(?:^|(?<= is )|(?<= has ))not ", masked):
        rest = (text[: denial.start()] + text[denial.end() :] for text in (written, masked))
        condition = _condition(*rest)
        return replace(condition, negated=not condition.negated)
    for check, form in _FORMS.items():
        if found := re.fullmatch(form, masked, re.IGNORECASE):
            parts = {
                name: unquoted(written[slice(*found.span(name))])
                for name, text in found.groupdict().items()
                if text
            }
            value = parts.get("value", "")
            return Condition(
                check,
                *(parts.get(name, "") for name in ("who", "subject", "text")),
                relation=next((each for each in Relation if each.name in parts), Relation.HOLDS),
                value=seconds_in(value) if check == Check.AFTER else value,
            )
    mends = (suggestion(word, set(_VERBS) - {word}, "") for word in masked.split())
    mend = next(filter(None, mends), _HELP)
    raise AuthoringError(f"the precondition '{written}' cannot be read. {mend}")


def write_precondition(precondition: Precondition) -> str:
    words = []
    for each in precondition:
        words += ["or" if each.alternative else "and"] * bool(words) + ["not"] * each.negated
        if each.check in (Check.SAID, Check.PLAYED):
            words += [each.check.name.lower(), quoted(each.text)]
        elif each.check == Check.AFTER:
            words.append(f"after {each.value:g} s")
        elif each.check == Check.PROPERTY:
            words += [quoted(each.text), "of", quoted(each.subject)]
            if each.relation != Relation.HOLDS:
                words += [_RELATIONS[each.relation][0], quoted(str(each.value))]
        else:
            words += [quoted(each.who)] * bool(each.who)
            words += [each.check.name.lower(), quoted(each.subject)]
    return " ".join(words)


def holds(precondition: Precondition, is_true: Callable[[Condition], bool]) -> bool:
    so_far = True
    for number, condition in enumerate(precondition):
        if condition.alternative and number:
            if so_far:
                return True
            so_far = True
        so_far = so_far and is_true(condition) != condition.negated
    return so_far
