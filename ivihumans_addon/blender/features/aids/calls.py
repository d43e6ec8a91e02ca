"""The call that gives aids."""

from typing import Literal, TypedDict, Unpack

import bpy

from ...base.keywords import stores
from ...base.listing import store_settings
from ...base.versions import claim
from ...pipeline.agents.aid_settings import AidSettings, aid_settings
from ...pipeline.agents.finding import require_agent
from ...pipeline.agents.roster import head_of_mix

__all__ = ["set_aids"]


class AidKeywords(TypedDict, total=False):
    kind: Literal["NONE", "SUITCASE", "PRAM", "TROLLEY", "CANE", "WHEELCHAIR"]
    suitcases: float
    prams: float
    trolleys: float
    canes: float
    wheelchairs: float
    suitcase_object: bpy.types.Object | None
    pram_object: bpy.types.Object | None
    trolley_object: bpy.types.Object | None
    cane_object: bpy.types.Object | None
    wheelchair_object: bpy.types.Object | None
    front: Literal["-Y", "+X", "+Y", "-X"]
    hand: Literal["LEFT", "RIGHT"]
    highest_step: float


@stores(AidSettings)
def set_aids(agent: bpy.types.Object, **settings: Unpack[AidKeywords]) -> None:
    """Give an agent a `kind` of aid, or a crowd its shares of each.

    Wheels keep to ramps, lifts and gaps that are wide enough. People go slower with an aid.
    """
    source = head_of_mix(require_agent(agent))
    claim(bpy.context.scene)
    store_settings(aid_settings(source), settings, "Agent")
