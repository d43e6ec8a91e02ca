"""The figure's colour palettes, in linear RGB."""

from enum import IntEnum

from ..srgb import from_hex

Colour = tuple[float, float, float]


class Paint(IntEnum):
    SKIN = 0
    LIPS = 1
    MOUTH = 2
    WHITE = 3  # eyeballs and teeth
    IRIS = 4
    DARK = 5  # pupils, lashes, spectacles, a phone
    HAIR = 6
    BROWS = 7  # and the beard
    TOP = 8
    TRIM = 9  # the top's cuffs, hem and lapels
    INNER = 10  # what is worn under a jacket
    ACCENT = 11  # a tie, a scarf, a rucksack
    BOTTOM = 12
    SHOES = 13
    SOLES = 14
    LEATHER = 15
    TONGUE = 16
    SCREEN = 17


def _linear(codes: str) -> tuple[Colour, ...]:
    """From sRGB hex codes."""
    return tuple(tuple(from_hex(code).tolist()) for code in codes.split())


SKINS = _linear("f4cfb6 edbf9f e6b48f dba67e cd956b b97f57 a06a46 8b5a3c 744a32")  # fair first
# Real skin reflects less than a picture of it suggests.
REAL_SKINS = _linear("cda38f c4977d b6866a a27356 885b41 684431 4a3125")
DARK_HAIR = _linear("1f1a19 2b201b 3a281e")
ANY_HAIR = DARK_HAIR + _linear("523523 6b472b 8a6238 c29c5e d6b77c 8f4524")
GREY_HAIR = _linear("85817e aaa6a1 d5d2cc")
DARK_EYES = _linear("4a2c18 613c1e")
ANY_EYES = DARK_EYES + _linear("4f7896 5b7550 77683a")
CASUAL = _linear(
    "c4573f dca63e 3f7f80 44699c 7f9c78 ece6da 973c48 dd9486 34425e 8eb2cc d67c3c 6d5a86 39614c"
)
SHIRTS = _linear("f1efea b4cde6 e9cdc8 c5d6c2 f1efea 7f9fc4 eadcb8")
SUITS = _linear("2b3650 3b3e45 6c7079 3d4f6b 5a4a40")
OUTERWEAR = _linear("b98d5b 5d6b48 33415c 8c4633 4a4c52 cbb999 4f7396 2f5a58")
INNERS = _linear("f1efea ece6da f1efea d9dde2 2c2e33 e8c878")
ACCENTS = _linear("a8372f d49a2f 2f6d70 39568c 7b3047")
DENIM = _linear("3b5578 2c3d58 62809f 2d3037")
CLOTH = _linear("c0a982 34373e 2e3a52 62654d 7d7f85 6a4c3b d8cfbc")
LEATHERS = _linear("5b3822 27231f 8c5a32 3e2a20")
TRAINERS = _linear("e9e7e2 e9e7e2 39445c 8b8f96 b5483a 2b2c30")
WHITE, DARK, MOUTH, TONGUE, ROUGE, RUBBER = _linear("f6f3ee 16120f 40161a b8585c b8434c 2a2420")


SCREEN = _linear("9cc4e4")[0]


def mixed(first: Colour, second: Colour, share: float) -> Colour:
    red, green, blue = (a + (b - a) * share for a, b in zip(first, second, strict=True))
    return red, green, blue


def tinted(colour: Colour, factors: Colour) -> Colour:
    red, green, blue = (a * b for a, b in zip(colour, factors, strict=True))
    return red, green, blue
