"""Specimen arguments for compiling the kernels of recording ahead."""

from functools import partial

from ..specimen_arrays import b1, f4, f8, i1, i4, i8
from . import packing, recorder

CALLS = (
    partial(packing._encode, f4(2), 0.0, i8(2), b1(2), i1(1), i8(2)),
    partial(
        recorder._write_bodies,
        (f8(2), f8(1), f8(2), f8(1)),
        f8(1),
        i4(1),
        f8(2),
        (f4(2), f4(1), f4(2), f4(1)),
    ),
    partial(recorder._write_gazes, f8(2), f8(1), f4(2)),
)
