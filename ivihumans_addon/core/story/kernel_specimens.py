"""Specimen arguments for compiling the kernels of the story ahead."""

from functools import partial

from ..specimen_arrays import f8, i8
from . import dijkstra

CALLS = (partial(dijkstra.costs_to_nodes, i8(1), i8(1), f8(1), i8(2), f8(2), i8(1)),)
