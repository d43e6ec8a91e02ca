"""The array type. Shape, element type and unit are stated where each array is defined."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
