"""`Shading`: a material as data."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from .palettes import Colour


class Stuff(Enum):
    SKIN = auto()
    LIPS = auto()
    MOUTH = auto()  # and the tongue
    EYE = auto()
    CORNEA = auto()
    TEETH = auto()
    HAIR = auto()
    BROWS = auto()  # and lashes
    CLOTH = auto()
    LEATHER = auto()
    METAL = auto()
    GLASS = auto()
    PLASTIC = auto()


@dataclass(frozen=True)
class Shading:
    """Equal shadings share a material. Maps are full paths, and are shared by everyone."""

    stuff: Stuff
    colour: Colour  # linear: the mean colour wanted, with or without a map
    roughness: float = 0.6
    colour_map: Path | None = None  # with alpha
    normal_map: Path | None = None
    occlusion_map: Path | None = None
    mask_map: Path | None = None
