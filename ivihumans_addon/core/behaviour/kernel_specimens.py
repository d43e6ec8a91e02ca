"""Specimen arguments for compiling the kernels of behaviour ahead."""

from functools import partial

from ..navigation import walkers
from ..navigation.kernel_specimens import SURFACE
from ..specimen_arrays import array, b1, f8, i8
from . import head_turn
from .directing import dodging

CALLS = (
    partial(
        dodging.dodge, SURFACE, i8(1), (f8(2), f8(2), f8(1)), f8(2), array(dodging.PASSER), b1(2)
    ),
    partial(head_turn._anyone_looks, f8(2)),
    partial(head_turn._turn_heads, f8(2), f8(1), f8(2), array(walkers.WALKER_RECORD), f8(2)),
)
