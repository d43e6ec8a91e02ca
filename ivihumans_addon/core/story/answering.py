"""Choosing the conversation unit that answers what the viewer says."""

import difflib
from collections.abc import Sequence
from math import inf

from .units import ANYTHING, ConversationUnit
from .wording import (
    UNSPACED,
    mentions,
    words_in,
)

_ALIKE = 0.62  # the share of a question that the viewer's words must have in common with it


def _likeness(said: str, question: str) -> float:
    """The share of the question's letters that are in words that were said, allowing for slips."""
    heard, words = words_in(said), words_in(question)
    if UNSPACED.search(question):
        return difflib.SequenceMatcher(None, "".join(heard), "".join(words)).ratio()
    found = [word for word in words if difflib.get_close_matches(word, heard, 1, 0.75)]
    # What is said besides counts against it a little: "who made it rain" is another question.
    extra = max(len("".join(heard)) - len("".join(found)), 0)
    return len("".join(found)) / max(len("".join(words)) + 0.3 * extra, 1)


def answer_to(said: str, units: Sequence[ConversationUnit]) -> int | None:
    """Which unit answers: by its very question, a keyword or a likeness; else the catch-all."""

    def score(unit: ConversationUnit) -> float:
        if unit.question.text == ANYTHING:
            return _ALIKE
        if words_in(said) == words_in(unit.question.text):
            return inf
        likeness = _likeness(said, unit.question.text)
        return likeness + sum(mentions(said, keyword) for keyword in unit.keywords)

    scores = [score(unit) for unit in units]
    return scores.index(max(scores)) if scores and max(scores) >= _ALIKE else None
