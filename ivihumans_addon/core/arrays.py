"""The array type. Shape, element type and unit are stated where each array is defined."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
# One element of a structured array. numpy's stubs take each of its fields for an array.
Record = Any
