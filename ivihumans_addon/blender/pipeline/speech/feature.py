"""Speech's part in bakes and checks."""

from collections.abc import Sequence
from typing import Any

import bpy

from ....core.motion.speech.line import SpokenLine
from ....core.problems import doubt
from ....core.take import Take
from ...base.digests import Rules, file_name
from ...base.properties import settings_of
from ...base.units import timeline
from ..agents.roster import agent_objects
from ..feature import Feature, Identities
from .lines import lines_of
from .soundtrack import bake_soundtrack, clear_soundtrack, why_silent


class SpeechFeature(Feature):
    order = 50

    def check(self, context: Any, directors: Sequence[object]) -> None:
        for speaker in agent_objects(context.scene):
            for line in lines_of(speaker, (), timeline(context.scene)).values():
                if fault := why_silent(line, speaker):
                    doubt(f"Agent '{settings_of(speaker).title}': {fault}.", speaker)

    def bake(self, context: Any, take: Take) -> list[str]:
        return bake_soundtrack(context.scene, take)

    def clear_bake(self, scene: bpy.types.Scene) -> None:
        clear_soundtrack(scene)

    def digest_rules(self, identities: Identities) -> Rules:
        return {
            (SpokenLine, "audio"): None,
            (SpokenLine, "heard"): None,
            (SpokenLine, "sound"): file_name,
        }


FEATURE = SpeechFeature
