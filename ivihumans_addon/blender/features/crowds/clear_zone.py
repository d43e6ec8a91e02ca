"""Read the zone round the camera that crowds keep out of."""

import bpy

from ....core.crowds.clearing import Zone
from ...pipeline.scenery.camera import read_shot
from .settings import crowd_settings


def clear_zone(context: bpy.types.Context) -> Zone | None:
    """As it is at the first frame."""
    radius = crowd_settings(context.scene).clear_radius
    shot = read_shot(context, 0) if radius else None
    return shot and Zone(shot.eyes[0], radius)
