"""Thin out overlays, so that the set and its people can still be seen."""

from typing import Any

import numpy as np

from ....core.arrays import Array
from ...base.properties import settings_of
from ...base.units import unit_scale
from ..agents.roster import FIRST_MEMBER
from ..instances.records import baked_takes
from ..runs.run import live_run

_MOST_FOLLOWED = 12


def followed(context: Any, rows: Array, ids: Array, positions: Array) -> Array:
    """The rows whose paths and glances are drawn: single agents first, from the view's middle."""
    middle = np.array(context.region_data.view_location) * unit_scale(context.scene)
    away = np.linalg.norm(positions[rows] - middle, axis=1)
    return rows[np.lexsort((away, ids[rows] >= FIRST_MEMBER))[:_MOST_FOLLOWED]]


def shows_film(context: Any) -> bool:
    """Whether the viewport looks through the camera at a take that is baked."""
    if context.region_data.view_perspective != "CAMERA" or live_run():
        return False
    return baked_takes(context.scene) == {settings_of(context.scene).take_id}
