"""The profile of those in a match, whose senses reach across the court."""

import bpy

from ....core.tennis.court import RANGE
from ....core.world.clock import STEPS_PER_SECOND
from ...base.properties.senses import sense_settings
from ...pipeline.senses.authoring import add_profile, set_profile, set_sense
from ...pipeline.senses.profiles import editable

_NAME = "Tennis"
_FEW_RAYS = 240  # a second: the ball is followed by aimed rays, and not by the schedule's


def equip(agent: bpy.types.Object) -> None:
    """Unless the author has chosen its profile."""
    if sense_settings(agent).profile:
        return
    if _NAME not in editable(bpy.context.scene).profiles:
        add_profile(_NAME, senses=("SIGHT", "HEARING"), thoughts_per_second=STEPS_PER_SECOND)
        set_sense(_NAME, "Sight", distance=RANGE, rays_per_second=_FEW_RAYS)
        set_sense(_NAME, "Hearing", distance=RANGE)
    set_profile(agent, _NAME)
