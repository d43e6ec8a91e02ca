"""Storing an object's actions, slots and states."""

from typing import Any

import bpy
import numpy as np

from ....core.world.scenery import transformed
from ....core.world.smart import Slot
from ...base.units import in_metres, unit_scale, world_matrix
from .settings import behaviour_settings

Object = bpy.types.Object


def place_slot(obj: Any, stored: Any, slot: Slot) -> None:
    """From metres in the world."""
    to_local = np.linalg.pinv(in_metres(world_matrix(obj), unit_scale(bpy.context.scene)))
    way = to_local[:3, :3] @ (np.cos(slot.heading), np.sin(slot.heading), 0)
    stored.position = transformed(slot.position, to_local)
    stored.direction = way / max(float(np.linalg.norm(way)), 1e-12)


def store_state(obj: Any, name: str, value: float) -> None:
    states = behaviour_settings(obj).states
    row = states.get(name) or states.add()
    row.name, row.value = name, value


def new_action(obj: Object, name: str, kind: str) -> Any:
    stored = behaviour_settings(obj).actions.add()
    stored.name, stored.usual_motion, stored.kind = name, True, kind
    return stored
