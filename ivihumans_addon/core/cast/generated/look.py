"""`Look`: one person's age, build, colours and clothes."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...motion.skeleton import Proportions
from .palettes import Colour


# The numbers are stored in .blend files, where 0 means that the trait varies.
class Finish(IntEnum):
    COLOUR = 1
    WHITE = 2
    GHOST = 3


class Detail(IntEnum):
    FULL = 1
    LIGHT = 2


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

    @property
    def light(self) -> bool:
        return self.detail == Detail.LIGHT

    @property
    def curves(self) -> float:
        """0 for a man's figure, 1 for a woman's; children lie between."""
        return 0.35 + maturity(self.age) * ((self.body == Body.FEMININE) - 0.35)

    @property
    def bust(self) -> float:
        return maturity(self.age) * (self.body == Body.FEMININE)


def maturity(age: float) -> float:
    return float(np.interp(age, (10, 18), (0, 1)))
