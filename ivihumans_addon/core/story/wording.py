"""Comparing words as people type them, and as word processors change them."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from math import inf, isfinite

from ..problems import AuthoringError
from .units import ANYTHING, ConversationUnit

QUOTES = '"\u201c\u201d\u201e\u00ab\u00bb\u300c\u300d'
_APOSTROPHES = "'\u2018\u2019\u201a\u02bc"
_PLAIN = str.maketrans(
    dict.fromkeys(QUOTES, '"')
    | dict.fromkeys(_APOSTROPHES, "'")
    | dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")
    | {"_": " "}
)
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]")  # words run together
_ALIKE = 0.62  # the share of a question that the viewer's words must have in common with it


def folded(text: str) -> str:
    """Without letter case, typography or extra spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_PLAIN).split())


def bare(text: str) -> str:
    """Folded, and without Latin, Greek or Cyrillic accents."""
    apart = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", folded(text)))
    return unicodedata.normalize("NFC", apart)


def unquoted(text: str) -> str:
    text = text.strip()
    for marks in (QUOTES, _APOSTROPHES):
        if len(text) > 1 and text[0] in marks and text[-1] in marks:
            return text[1:-1].strip()
    return text


def listed(text: str) -> list[str]:
    """The items between commas or semicolons. One in quotes may hold either."""
    items = re.findall(f"(?:[{QUOTES}][^{QUOTES}]*[{QUOTES}]|[^,;\uff0c\u3001])+", text)
    return [name for item in items if (name := unquoted(item))]


def quoted(text: str) -> str:
    return f'"{text}"'


def number_in(text: str) -> float:
    """A decimal comma is read as a point, unless it could as well mark thousands."""
    plain = folded(text)
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain):
        either = f"{plain.replace(',', '')} or {plain.replace(',', '.')}"
        raise AuthoringError(f"'{text}' can be read in two ways. Write {either}.")
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", plain):
        raise AuthoringError(f"'{text}' is not a number. Write one such as 2.5.")
    if not isfinite(number := float(plain.replace(",", "."))):
        raise AuthoringError(f"'{text}' is too large.")
    return number


def seconds_in(text: str) -> float:
    seconds = number_in(re.sub(r"\s*(s|secs?|seconds?)\.?$", "", text.strip(), flags=re.IGNORECASE))
    if not 0 <= seconds <= 86_400:
        raise AuthoringError(f"A time must be from 0 to 86,400 seconds, not {text}.")
    return seconds


def suggestion(written: str, names: Iterable[str], otherwise: str) -> str:
    by_form = {bare(name): name for name in names}
    close = difflib.get_close_matches(bare(written), by_form, 1)
    close = close or [form for form in by_form if mentions(written, form)]
    return f"Did you mean '{by_form[close[0]]}'?" if close else otherwise


class Register:
    """The names of one kind of thing, to be found however they are typed."""

    def __init__(self, kind: str, names: Collection[str], mend: str) -> None:
        self.kind, self.names, self.mend = kind, names, mend
        self._forms: list[dict[str, list[str]]] = [{}, {}]
        for name in names:
            for forms, form in zip(self._forms, (folded, bare), strict=True):
                forms.setdefault(form(name), []).append(name)

    def find(self, written: str, others: Iterable[str] = ()) -> str:
        """`others` may be suggested too."""
        if written in self.names:
            return written
        for forms, form in zip(self._forms, (folded, bare), strict=True):
            match forms.get(form(written), []):
                case [name]:
                    return name
                case [one, other, *_]:
                    raise AuthoringError(
                        f"'{written}' could be '{one}' or '{other}'. Write one of them exactly."
                    )
        mend = suggestion(written, [*self.names, *others], self.mend)
        raise AuthoringError(f"there is no {self.kind} '{written}'. {mend}")


def _words(text: str) -> list[str]:
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in bare(text))
    return "".join(kept).split()


def mentions(said: str, phrase: str) -> bool:
    """Whether the phrase is among the words. Its last may go on, as "vase" does in "vases"."""
    wanted, words = " ".join(_words(phrase)), " ".join(_words(said))
    if _UNSPACED.search(wanted):
        return wanted in words
    return bool(wanted) and f" {wanted}{' ' * (len(wanted) < 4)}" in f" {words} "


def _likeness(said: str, question: str) -> float:
    """The share of the question's letters that are in words that were said, allowing for slips."""
    heard, words = _words(said), _words(question)
    if _UNSPACED.search(question):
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
        if _words(said) == _words(unit.question.text):
            return inf
        likeness = _likeness(said, unit.question.text)
        return likeness + sum(mentions(said, keyword) for keyword in unit.keywords)

    scores = [score(unit) for unit in units]
    return scores.index(max(scores)) if scores and max(scores) >= _ALIKE else None
