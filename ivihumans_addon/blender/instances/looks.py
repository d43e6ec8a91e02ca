"""Which of the shared looks, and ways of moving, each instanced person has."""

from collections.abc import Sequence
from dataclasses import replace

import bpy
import numpy as np

from ...core.body.crowd.wardrobe import Outfit, outfits_of, turns_of
from ...core.body.figure import Look
from ..agents import Member
from ..bake.settings import bake_settings
from ..human.settings import chosen_traits
from .settings import instance_settings

_WAYS_OF_A_CHARACTER = 4


def outfits_for(
    scene: bpy.types.Scene, source: bpy.types.Object, ids: Sequence[int], heights: Sequence[float]
) -> list[Outfit]:
    """A character has one look, so its outfits only number its ways of moving."""
    variety = instance_settings(scene).variety
    if bake_settings(source).rig:
        numbers = turns_of(np.array(ids)) * min(variety, _WAYS_OF_A_CHARACTER)
        return [Outfit(int(number) + 1, 1.75) for number in numbers]
    return outfits_of(np.array(ids), np.array(heights), chosen_traits(source), variety)


def model_for(member: Member, outfit: Outfit) -> Member:
    """The agent whose style and clips all who wear an outfit share."""
    return member._replace(agent=replace(member.agent, id=outfit.number))


def as_instanced(scene: bpy.types.Scene, member: Member, height: float) -> tuple[Member, Look]:
    """The model that a member's instance moves as, and its look."""
    (outfit,) = outfits_for(scene, member.source, [member.agent.id], [height])
    return model_for(member, outfit), outfit.look(chosen_traits(member.source), height)
