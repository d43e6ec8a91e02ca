"""Specimen arguments for compiling the kernels of the whiteboard ahead."""

from functools import partial

from ..specimen_arrays import b1, f4, f8, i4, i8, u1, u4
from . import blobs, filters, ink, outlines, perspective, pixels, reading, thresholds

CALLS = (
    partial(blobs._find_runs, u1(2), u4(2), i4(2), i8(1)),
    partial(blobs._join_runs, i4(2), i8(1), 0, i4(2)),
    partial(blobs._paint, i4(2), b1(1), u1(2), 0),
    partial(filters._sweep, u1(2), 0, 0, u1(2), u1(2)),
    partial(filters._average_blocks, u4(2), u1(2)),
    partial(ink._darkest, u1(1), 0, u1(1)),
    partial(ink._median_step, u1(2), i8(1)),
    partial(ink._set_levels, f4(2), u1(2), u1(2), f4(2), 0.0, 0.0, u4(2)),
    partial(ink._compare, u1(2), u1(2), b1(2)),
    partial(ink._find_sure, u1(2), f4(2), u1(2), f4(2), 0.0, i4(2), b1(1)),
    partial(outlines._follow_edges, u1(2), i8(2), i8(1)),
    partial(outlines._simplify, i8(2), 0.0, b1(1)),
    partial(outlines._wind, f8(3), f8(2), i8(1)),
    partial(perspective._warp, u1(1), 0, f8(2), u1(2), u4(1), u4(1)),
    partial(pixels._flatten, f4(2), 0.0, u1(2)),
    partial(reading._chroma, u1(2), i8(1), f8(1), u1(1)),
    partial(thresholds._average_rows, u1(2), f4(2)),
    partial(thresholds._interpolate_rows, f4(2), f4(2)),
)
