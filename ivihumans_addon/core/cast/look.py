"""`Look`: one person's age, build, colours and clothes."""

from dataclasses import dataclass, replace
from enum import IntEnum
from hashlib import blake2b

import numpy as np

from ..motion.skeleton import Proportions
from .palettes import Colour


# The numbers are stored in .blend files, where 0 means that the trait varies.
class Kind(IntEnum):
    GENERATED = 1
    REALISTIC = 2  # from MakeHuman's packs


class Finish(IntEnum):
    COLOUR = 1
    WHITE = 2
    GHOST = 3
    SILHOUETTE = 4


class Detail(IntEnum):
    FULL = 1
    LIGHT = 2
    FAR = 3  # for distant instances; no setting offers it


class Occasion(IntEnum):
    OFFICE = 1
    CASUAL = 2
    WORK = 3
    SPORT = 4


class Season(IntEnum):
    SUMMER = 1
    MILD = 2
    WINTER = 3


class Region(IntEnum):
    WORLD = 1
    EUROPE = 2
    NORTH_AMERICA = 3
    LATIN_AMERICA = 4
    AFRICA = 5
    MIDDLE_EAST = 6
    SOUTH_ASIA = 7
    EAST_ASIA = 8
    SOUTHEAST_ASIA = 9


class Body(IntEnum):
    FEMININE = 1
    MASCULINE = 2


class Hair(IntEnum):
    BALD = 1
    CROPPED = 2
    SHORT = 3
    QUIFF = 4
    CURLY = 5
    BOB = 6
    LONG = 7
    PONYTAIL = 8
    BUN = 9
    RECEDING = 10


class Beard(IntEnum):
    NONE = 1
    MOUSTACHE = 2
    FULL = 3


class Glasses(IntEnum):
    NONE = 1
    ROUND = 2
    SQUARE = 3


class Top(IntEnum):
    T_SHIRT = 1
    SHIRT = 2
    SWEATER = 3
    HOODIE = 4
    JACKET = 5
    SUIT = 6
    COAT = 7
    DRESS = 8


class Bottom(IntEnum):
    TROUSERS = 1
    JEANS = 2
    SHORTS = 3
    SKIRT = 4


class Shoes(IntEnum):
    TRAINERS = 1
    SMART = 2
    BOOTS = 3


class Carries(IntEnum):
    NONE = 1
    BACKPACK = 2
    SHOULDER_BAG = 3
    BRIEFCASE = 4  # in the left hand
    PHONE = 5  # in the right hand


FEATURES = ("jaw", "chin", "cheeks", "nose_length", "nose_width", "mouth_width", "lips", "years")


@dataclass(frozen=True)
class Look:
    height: float  # metres
    age: float  # years
    body: Body
    build: float  # -1 slight, 0 average, 1 heavy
    proportions: Proportions
    features: tuple[float, ...]  # by `FEATURES`, each about -1 to 1
    hair: Hair
    parting: int  # 1 on the left, -1 on the right
    beard: Beard
    glasses: Glasses
    top: Top
    bottom: Bottom
    shoes: Shoes
    carries: Carries
    colours: "tuple[Colour, ...]"  # by `Paint`
    finish: Finish
    detail: Detail
    kind: Kind
    occasion: Occasion
    season: Season
    ancestry: tuple[float, float, float]  # shares of African, Asian and European features
    tone: float  # of the skin, from 0 (the fairest) to 1; `colours` has the colour itself
    muscle: float  # -1 soft, 0 average, 1 athletic
    seed: int  # this person's own, for `throw`
    chosen: frozenset[str]  # the traits that the author has set; the rest were drawn
    packs: tuple[str, ...]  # the only ones that a realistic person is made from

    def digest(self, *more: object) -> str:
        """The same in every process, which the order of a set is not."""
        text = repr((replace(self, chosen=frozenset()), sorted(self.chosen), more))
        return blake2b(text.encode(), digest_size=20).hexdigest()

    def throw(self, trait: str) -> float:
        """From 0 to 1: the same for this person and this word, whatever else is thrown."""
        digest = blake2b(f"{self.seed} {trait}".encode(), digest_size=4).digest()
        return (int.from_bytes(digest) + 0.5) / 2**32

    @property
    def light(self) -> bool:
        return self.detail != Detail.FULL

    @property
    def curves(self) -> float:
        """0 for a man's figure, 1 for a woman's; children lie between."""
        return 0.35 + maturity(self.age) * ((self.body == Body.FEMININE) - 0.35)

    @property
    def bust(self) -> float:
        return maturity(self.age) * (self.body == Body.FEMININE)


def maturity(age: float) -> float:
    return float(np.interp(age, (10, 18), (0, 1)))
