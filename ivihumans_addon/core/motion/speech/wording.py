"""A line's text, taken apart into words, smileys and pauses. It may be in any script."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

# Each expression's smileys. Those of punctuation may also have a nose, as in :-)
SMILEYS = {
    "SMILE": ":) =) :] 🙂 😊 ☺ 😀 😃",
    "LAUGH": ":D =D 😄 😁 😆 😂",
    "WINK": ";) 😉",
    "SAD": ":( :'( :[ 🙁 ☹ 😞 😢",
    "ANGRY": ">:( 😠 😡",
    "SURPRISED": ":O :o 😮 😯 😲",
    "AFRAID": "D-: 😨 😱",
    "DISGUSTED": ":S :s 🤢 😖",
    "PUZZLED": ":/ :\\ 🤔 😕",
    "NEUTRAL": ":| 😐",
}
_EXPRESSION_OF = {
    form: name
    for name, listed in SMILEYS.items()
    for smiley in listed.split()
    for form in (smiley, re.sub("(?<=[:;=])'?(?=.)", r"\g<0>-", smiley))
}
_TYPED = "|".join(re.escape(form) for form in _EXPRESSION_OF if form.isascii())
_DRAWN = "".join(form for form in _EXPRESSION_OF if not form.isascii())
# What follows tells a smiley from "http://", "Note:Dogs" or "Vase:(1920)". "C:/" is a drive.
_SMILEY = rf"(?<![0-9])(?!(?<=\w):[/\\\w])(?:{_TYPED})(?![A-Za-z0-9/\\])|[{_DRAWN}]\ufe0f?"
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = rf"[{_UNSPACED}][^\w\s]*|[^\s{_UNSPACED}]+"
_CLOSERS = "\"')]}\u00bb\u201d\u2019\u300d\u300f"
FULL_STOPS = ".!?\u2026\u3002\uff01\uff1f\u061f\u0964"
_COMMAS = ",;:-\u2013\u2014\u3001\uff0c\uff1b\uff1a\u060c"
_SPOKEN_SIGNS = "%&+=@$\u20ac\u00a3"
_UNSEEN = ("Cc", "Cs", "Co")  # Unicode's categories of controls, surrogates and private use


class Token(NamedTuple):
    """A word with the punctuation that clings to it."""

    text: str
    first: int  # offsets into the line's text
    last: int

    @property
    def ends_sentence(self) -> bool:
        return self.text.rstrip(_CLOSERS).endswith(tuple(FULL_STOPS))

    @property
    def ends_clause(self) -> bool:
        return self.ends_sentence or self.text.rstrip(_CLOSERS).endswith(tuple(_COMMAS))


def smileys_in(text: str) -> list[tuple[int, str]]:
    """Each smiley's offset and expression."""
    found = re.finditer(_SMILEY, text)
    return [(each.start(), _EXPRESSION_OF[each[0].rstrip("\ufe0f")]) for each in found]


def _blanked(text: str) -> str:
    """With spaces for smileys and control characters, so that offsets stay as they are."""
    text = re.sub(_SMILEY, lambda found: " " * len(found[0]), text)
    return "".join(" " if unicodedata.category(char) in _UNSEEN else char for char in text)


def shown(text: str) -> str:
    """As a subtitle has it: on one line, and without smileys."""
    return re.sub(r" (?=[.,](?: |$))", "", " ".join(_blanked(text).split()))


def tokens_in(text: str) -> list[Token]:
    """Punctuation that stands alone joins the word before it, or else the first."""
    spans: list[list[int]] = []
    opening = None
    for found in re.finditer(_WORD, _blanked(text)):
        if any(char.isalnum() or char in _SPOKEN_SIGNS for char in found[0]):
            spans.append([found.start() if opening is None else opening, found.end()])
            opening = None
        elif spans:
            spans[-1][1] = found.end()
        elif opening is None:
            opening = found.start()
    return [Token(shown(text[first:last]), first, last) for first, last in spans]


def script_of(text: str) -> str:
    """Unicode's name for the script of most of the letters, such as "LATIN" or "CJK"."""
    names = (unicodedata.name(char, "?") for char in _blanked(text) if char.isalpha())
    counts = Counter(name.split()[0] for name in names)
    if counts.keys() & {"HIRAGANA", "KATAKANA"}:  # Japanese may be mostly Chinese characters
        return "HIRAGANA"
    return max(counts, key=lambda script: counts[script], default="LATIN")
