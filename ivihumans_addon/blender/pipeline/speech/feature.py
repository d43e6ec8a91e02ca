"""Speech's part in checks."""

from collections.abc import Sequence
from typing import Any

from ....core.motion.speech.line import SpokenLine
from ....core.problems import doubt, skipping
from ...base.digests import Rules, file_name
from ...base.properties import settings_of
from ..agents.roster import agent_objects
from ..feature import Feature, Identities
from .lines import line_of, why_silent
from .settings import speech_settings


class SpeechFeature(Feature):
    order = 50

    def check(self, context: Any, directors: Sequence[object]) -> None:
        for speaker in agent_objects(context.scene):
            for stored in speech_settings(speaker).lines:
                with skipping(speaker):
                    if fault := why_silent(line_of(speaker, stored.text, stored.sound), speaker):
                        doubt(f"Agent '{settings_of(speaker).title}': {fault}.", speaker)

    def digest_rules(self, identities: Identities) -> Rules:
        return {
            (SpokenLine, "audio"): None,
            (SpokenLine, "heard"): None,
            (SpokenLine, "sound"): file_name,
        }


FEATURE = SpeechFeature
