"""Specimen arguments for compiling the kernels of motion ahead."""

from functools import partial

from ..specimen_arrays import f8, i8
from . import keys

CALLS = (partial(keys._choose_keys, f8(1), f8(1), 0, f8(1), i8(1)),)
