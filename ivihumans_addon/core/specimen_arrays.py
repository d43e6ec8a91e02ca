"""Small arrays for kernel specimens, named by numpy's codes: `f8(2)` is float64, with two axes."""

from functools import partial
from typing import Any

import numpy as np

from .arrays import Array


def array(kind: Any, dimensions: int = 1) -> Array:
    return np.zeros((2,) * dimensions, kind)


f4, f8, b1 = (partial(array, kind) for kind in ("f4", "f8", "?"))
i1, i2, i4, i8 = (partial(array, kind) for kind in ("i1", "i2", "i4", "i8"))
u1, u4, u8 = (partial(array, kind) for kind in ("u1", "u4", "u8"))
