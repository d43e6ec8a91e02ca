"""The built-in human: a look drawn from a seed, and the skinned surfaces modelled from it."""

from .assembly import Figure, build_figure
from .expressions import SHAPES
from .look import Look
from .variety import draw_look, natural_height

__all__ = ["SHAPES", "Figure", "Look", "build_figure", "draw_look", "natural_height"]
