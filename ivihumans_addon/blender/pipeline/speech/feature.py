"""Speech's part in bakes and checks."""

from collections.abc import Sequence
from typing import Any

import bpy

from ....core.motion.speech.line import SpokenLine
from ....core.problems import doubt, skipping
from ....core.take import Take
from ...base.digests import Rules, file_name
from ...base.properties import settings_of
from ..agents.roster import agent_objects
from ..feature import Feature, Identities
from .lines import line_of
from .settings import speech_settings
from .soundtrack import bake_soundtrack, clear_soundtrack, why_silent


class SpeechFeature(Feature):
    order = 50

    def check(self, context: Any, directors: Sequence[object]) -> None:
        for speaker in agent_objects(context.scene):
            for stored in speech_settings(speaker).lines:
                with skipping(speaker):
                    if fault := why_silent(line_of(speaker, stored.text, stored.sound), speaker):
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
