"""Specimen arguments for compiling the kernels of motion ahead."""

from functools import partial

from ..specimen_arrays import array, f4, f8, i8, u1
from . import gait_phase, keys, passing

CALLS = (
    partial(passing._look_aside, (f4(3), f4(2), u1(2)), i8(1), i8(1), f8(3)),
    partial(keys._choose_keys, f8(1), f8(1), 0, f8(1), i8(1)),
    partial(gait_phase._advance, array(gait_phase.WALKING_RECORD), f8(2), f8(1), u1(1), f8(1)),
)
