"""The custom properties by which a bake knows what it made."""

import json
from typing import Any

BAKED = "ivihumans_baked"

WRITTEN = "ivihumans_written"  # on a bake's action: the curves that the bake wrote


def baked_channels(action: Any) -> set[tuple[str, int]]:
    """The data path and index of each curve in it that a bake wrote."""
    return {(path, index) for path, index in json.loads(action.get(WRITTEN, "[]"))}
