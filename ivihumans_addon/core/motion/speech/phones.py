"""Phones: the classes of speech sounds that lips and the aligner tell apart."""

import re
import unicodedata
import zlib
from enum import IntEnum


class Phone(IntEnum):
    REST = 0
    A = 1  # f*a*ther
    E = 2  # b*e*d
    I = 3  # s*ee*  # noqa: E741
    O = 4  # l*aw*  # noqa: E741
    U = 5  # t*oo*
    SCHWA = 6  # *a*bout
    P = 7  # and b
    M = 8
    F = 9  # and v
    TH = 10
    T = 11  # and d
    K = 12  # and g
    N = 13
    S = 14  # and z
    SH = 15
    H = 16
    L = 17  # and y
    R = 18
    W = 19


VOWELS = frozenset({Phone.A, Phone.E, Phone.I, Phone.O, Phone.U, Phone.SCHWA})
BILABIALS = frozenset({Phone.P, Phone.M})

IPA = {
    symbol: phone
    for phone, symbols in {
        Phone.A: "aɑæʌɶä",  # noqa: RUF001
        Phone.E: "eɛɜ",
        Phone.I: "iɪɨᵻɯ",  # noqa: RUF001
        Phone.O: "oɔɒøœɵ",
        Phone.U: "uʊyʏʉ",  # noqa: RUF001
        Phone.SCHWA: "əɐɚɘɤ",
        Phone.P: "pbɓ",
        Phone.M: "mɱ",
        Phone.F: "fvɸβʋ",  # noqa: RUF001
        Phone.TH: "θð",
        Phone.T: "tdʈɖɗɾ",
        Phone.K: "kgɡqcɟɢʔ",  # noqa: RUF001
        Phone.N: "nŋɲɳɴ",
        Phone.S: "sz",
        Phone.SH: "ʃʒɕʑʂʐçɬ",
        Phone.H: "hɦxχɣħʕ",  # noqa: RUF001
        Phone.L: "lɫɭʎjʝ",
        Phone.R: "rɹɻʁʀɽ",
        Phone.W: "wʍɥ",
    }.items()
    for symbol in symbols
}
# Spelling to IPA, in this order. They lean to English, and hold roughly wherever letters are Latin.
_SPELLING = (
    (r"(?<=[aeiouy][^aeiouy])e(?=[sd]?$)|(?<=m)b$|^p(?=[sn])|^k(?=n)|^w(?=r)|(?<=[aeiou])gh", ""),
    (r"(?<=[aeiouy][^aeiouy]{2})(?<![td])e(?=d$)", ""),
    (r"(?<=[^aeiouy])le$", "əl"),
    (r"ph", "f"),
    (r"th", "θ"),
    (r"s?ch|sh|zh|ti(?=on)", "ʃ"),
    (r"c(?=[eiy])", "s"),
    (r"ck", "k"),
    (r"qu", "kw"),
    (r"x", "ks"),
    (r"wh", "w"),
    (r"ng", "n"),
    (r"ee|ea|ie", "i"),
    (r"oo", "u"),
    (r"^y", "j"),
    (r"y", "i"),
)
_NAMED_BY_SOUND = ("CYRILLIC", "GREEK", "ARABIC", "HEBREW", "ARMENIAN", "GEORGIAN", "THAI")
_WITHOUT_VOWELS = ("ARABIC", "HEBREW", "THAI")
_SYLLABLES = ("ta", "ʃi", "li", "ku", "ne", "so", "wa", "ti", "ha", "sə", "ma", "po")


def from_ipa(ipa: str) -> list[Phone]:
    """Marks of stress and length are passed over, and a doubled sound counts once."""
    phones = [IPA[symbol] for symbol in ipa if symbol in IPA]
    return [phone for at, phone in enumerate(phones) if not at or phone != phones[at - 1]]


def symbol_of(phone: Phone) -> str:
    """Its plainest, or a space for a rest."""
    return next((symbol for symbol, each in IPA.items() if each == phone), " ")


def from_spelling(word: str) -> list[Phone]:
    """A guess, for a word in any script. It is never empty."""
    letters = "".join(map(_romanised, unicodedata.normalize("NFKC", word).casefold()))
    letters = re.sub("a?\b", "", letters)
    for pattern, sound in _SPELLING if word.isascii() else _SPELLING[3:]:
        letters = re.sub(pattern, sound, letters)
    return from_ipa(letters) or [Phone.SCHWA]


def some_syllable(key: int) -> str:
    return _SYLLABLES[key % len(_SYLLABLES)]


def _romanised(char: str) -> str:
    """Unicode names most letters by their sound. A backspace takes off an inherent vowel."""
    name = unicodedata.name(char, "?")
    script, sound = name.split()[0], name.split(" WITH ")[0].split()[-1].lower()
    if char.isdigit():
        return "tenə"  # Read out, a digit averages about two syllables.
    if "VOWEL SIGN" in name or sound == "virama":
        return "\b" + ("" if sound == "virama" else sound)
    if not char.isalpha() or sound == "sign":
        return ""
    if script == "LATIN":
        return unicodedata.normalize("NFD", char)[0] if len(sound) == 1 else sound[:2]
    if script in _NAMED_BY_SOUND:
        # The Cyrillic names of "em" and "el" start with a vowel that is not said.
        found = re.match("e(?=[lmnrsf]$)(.)|([ptscz]h|y[aeiou]|.)", sound)
        onset = (found[1] or found[2]) if found else ""
        return onset + "ə" * (script in _WITHOUT_VOWELS and onset not in "aeiou")
    if "LETTER" in name or "SYLLABLE" in name:
        return sound
    return some_syllable(zlib.crc32(char.encode()) % 10)  # with no closure that may be wrong
