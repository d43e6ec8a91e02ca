"""Comparing words as people type them, and as word processors change them."""

import re
import unicodedata
from math import isfinite

from ..problems import AuthoringError

QUOTES = '"\u201c\u201d\u201e\u00ab\u00bb\u300c\u300d'
_APOSTROPHES = "'\u2018\u2019\u201a\u02bc"
_PLAIN = str.maketrans(
    dict.fromkeys(QUOTES, '"')
    | dict.fromkeys(_APOSTROPHES, "'")
    | dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")
    | {"_": " "}
)
UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]")  # words run together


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


def words_in(text: str) -> list[str]:
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in bare(text))
    return "".join(kept).split()


def mentions(said: str, phrase: str) -> bool:
    """Whether the phrase is among the words. Its last may go on, as "vase" does in "vases"."""
    wanted, words = " ".join(words_in(phrase)), " ".join(words_in(said))
    if UNSPACED.search(wanted):
        return wanted in words
    return bool(wanted) and f" {wanted}{' ' * (len(wanted) < 4)}" in f" {words} "
