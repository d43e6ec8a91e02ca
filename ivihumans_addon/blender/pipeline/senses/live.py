"""The ray budget of a run in the viewport."""

import bpy

from ....core.perception.minds import Minds
from ....core.perception.ray_budget import paced_share
from ...base.properties.senses import sense_settings
from ...base.units import timeline


def pace_rays(scene: bpy.types.Scene, minds: Minds, tick_seconds: float) -> None:
    """Call after each tick of the viewport, with the seconds that its work took."""
    sensors = minds.sensors
    adapted = paced_share(sensors.share, tick_seconds, timeline(scene).fps)
    sensors.share = adapted if sense_settings(scene).adapt_rays else 1.0
