"""A racket's mesh, as a word for the turtle."""

from itertools import pairwise

import numpy as np

from ..posing import SWEET_SPOT
from .lsystem import module as m
from .turtle import Mesh, meshes_of

_WIDE, _LONG = 0.135, 0.175  # half the head, in metres


def racket_mesh() -> Mesh:
    middle = SWEET_SPOT[2]
    angles = np.linspace(0, 2 * np.pi, 17)
    rim = [(0, _WIDE * np.sin(angle), middle - _LONG * np.cos(angle)) for angle in angles]
    word = [m("rod", "Racket", *ends, 0.014) for ends in pairwise(rim)]
    word += [m("rod", "Racket", (0, 0, 0.12), rim[index], 0.012) for index in (2, -3)]
    word.append(m("rod", "Net", (0, 0, -0.07), (0, 0, 0.13), 0.02))
    for share in np.linspace(-0.85, 0.85, 10):
        half = np.sqrt(1 - share**2)
        y, z = share * _WIDE, middle + share * _LONG
        ends = (0, y, middle - half * _LONG), (0, y, middle + half * _LONG)
        word.append(m("rod", "Line", *ends, 0.002))
        word.append(m("rod", "Line", (0, -half * _WIDE, z), (0, half * _WIDE, z), 0.002))
    return meshes_of(word, np.zeros(1))[""]
