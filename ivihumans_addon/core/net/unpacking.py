"""Reading a posture's or a face's bytes, with one error for whatever is wrong with them."""

import numpy as np
from numpy.typing import DTypeLike

from ..arrays import Array


class Malformed(ValueError):
    """A payload is cut short, too long, out of range or not finite."""


class Unpacker:
    def __init__(self, data: bytes, most: int) -> None:
        if len(data) > most:
            raise Malformed(f"it has {len(data):,} bytes, and may have {most:,}.")
        self._data, self._at = data, 0

    def array(self, dtype: DTypeLike, count: int) -> Array:
        size = np.dtype(dtype).itemsize * count
        if self._at + size > len(self._data):
            raise Malformed(f"it ends after {len(self._data)} bytes, too soon for its kind.")
        self._at += size
        return np.frombuffer(self._data[self._at - size : self._at], dtype)

    def choice(self, what: str, count: int) -> int:
        """A byte below `count`."""
        value = int(self.array(np.uint8, 1)[0])
        if value >= count:
            raise Malformed(f"its {what} is {value}, and must be below {count}.")
        return value

    def floats(self, what: str, count: int, most: float) -> Array:
        values = self.array("<f4", count)
        if not (np.isfinite(values).all() and (np.abs(values) <= most).all()):
            raise Malformed(f"its {what} must be finite, and within {most:g} of zero.")
        return values.astype(np.float64)

    def rest(self) -> bytes:
        return self.array(np.uint8, len(self._data) - self._at).tobytes()

    def finish(self) -> None:
        if extra := len(self._data) - self._at:
            raise Malformed(f"it has {extra} bytes too many.")


def floats(*values: Array | float) -> bytes:
    return np.concatenate([np.ravel(each) for each in values]).astype("<f4").tobytes()
