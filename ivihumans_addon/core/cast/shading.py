"""`Shading`: a material as data."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from pathlib import Path

from .palettes import Colour

# Attributes that materials read. A mesh without one gets no such detail.
REST = "rest"  # the bind pose in metres, which holds fine detail still on a moving body
GRAIN = "grain"  # on cloth, a UV map in metres: round the body, and along it
ZONES = "zones"  # on skin, RGBA: growing hair, where the map is ignored, lips, flush
FLOW = "flow"  # on hair: cosine and sine of twice the strands' angle in the map, metres per UV
THINNING = "thinning"  # on hair and brows: from 0 where it is full to 1 where there is none
# On an object or an instance: its own colours of the top, the bottom and the top's pattern.
TINTS = ("ivihumans_top", "ivihumans_bottom", "ivihumans_pattern")  # black for as made
LUMA = (0.2126, 0.7152, 0.0722)  # the weights by which a dyed map is read as light and dark
# Where MakeHuman's eye maps have their irises.
IRISES, IRIS_RADIUS = ((0.705, 0.701), (0.291, 0.297)), 0.116


class Stuff(Enum):
    SKIN = auto()
    LIPS = auto()
    MOUTH = auto()  # and the tongue
    EYE = auto()
    CORNEA = auto()
    TEETH = auto()
    HAIR = auto()
    BROWS = auto()  # and lashes
    CLOTH = auto()  # finely woven
    JERSEY = auto()
    DENIM = auto()
    WOOL = auto()
    KNIT = auto()
    NYLON = auto()
    LEATHER = auto()
    METAL = auto()
    GLASS = auto()
    PLASTIC = auto()
    SCREEN = auto()


class Pattern(IntEnum):
    PLAIN = 0
    HOOPS = 1
    STRIPES = 2  # upright
    CHECK = 3
    DOTS = 4
    PRINT = 5  # leaves and blots
    DIAGONAL = 6


@dataclass(frozen=True)
class Shading:
    """Equal shadings share a material. Maps are full paths, and are shared by everyone."""

    stuff: Stuff
    colour: Colour  # linear: the mean colour wanted, with or without a map
    roughness: float = 0.6
    colour_map: Path | None = None  # with alpha
    normal_map: Path | None = None
    # The colour map's mean on these faces, from `textures.mean_colour`. With it the map is dyed
    # to `colour`. Without it the map shows as it is.
    map_mean: Colour | None = None
    contrast: float = 1.0  # how much of a dyed map's light and dark is kept
    erased: tuple[float, float, float, float] | None = None  # a logo: least u, v, greatest u, v
    cut_out: bool = False  # by the colour map's alpha. Hair and brows always are.
    pattern: Pattern = Pattern.PLAIN
    pattern_size: float = 0.02  # metres from one repeat to the next
    pattern_share: float = 0.4  # of a repeat that has the second colour
    second_colour: Colour | None = None  # of the pattern, or of the hair that grows on skin
    tint: tuple[str, float] | None = None  # one of `TINTS`, times which an instance has its colour
    lip_colour: Colour | None = None
    age: float = 0.0  # from 0 to 1: how lined skin is, or the share of hair in `second_colour`
    textured: bool = False  # gets fine detail even without maps, as on a realistic person's bag

    @property
    def is_plain(self) -> bool:
        """Whether it is one even colour, as on the generated human."""
        return not (self.textured or self.colour_map or self.normal_map or self.pattern) and (
            self.stuff not in (Stuff.CORNEA, Stuff.GLASS, Stuff.METAL, Stuff.SCREEN)
        )
