"""Choose who says a line: a neural voice if one speaks its language, or else espeak-ng."""

from dataclasses import replace
from typing import Any, NamedTuple

from ....core.cast.look import Body
from ....core.motion.speech import espeak, piper
from ....core.motion.speech.throat import Throat, suited, throat_of
from ....core.problems import AuthoringError
from ....core.random_streams import random_stream
from ...base.properties import settings_of
from ..agents.roster import Member
from ..human.building import look_of
from .models import model_languages, model_named, models_for
from .settings import FEMININE, MASCULINE, VARIANTS, speech_settings

_PITCH_RANGE = 4.0  # semitones at a Pitch of 1
_NUMBERED = (0.0, 0.0, -1.5, 1.5)  # the semitones of Feminine 1 to 4, and of Masculine


class Speaker(NamedTuple):
    """An agent, or one of a crowd."""

    source: Any
    id: int
    height: float | None  # metres, unless it is the natural one
    choice: str  # of `VOICES`

    @property
    def throat(self) -> Throat:
        look = look_of(self.source, self.id, self.height)
        if self.choice not in VARIANTS:
            return throat_of(self.id, look.body == Body.FEMININE, look.age)
        feminine, number = self.choice in FEMININE, int(self.choice[-1]) - 1
        if settings_of(self.source).kind == "CROWD":
            return throat_of(self.id, feminine, look.age)
        return Throat(feminine, _NUMBERED[number], 1.0, number)


def speaker_of(source: Any, member: Member | None = None) -> Speaker:
    """With no `member`, a crowd has the one voice by which its lines are timed."""
    own, choice = settings_of(source).agent, speech_settings(source).voice
    if member is None or (member.agent.id == own.id and settings_of(source).kind != "CROWD"):
        return Speaker(source, own.id, own.height if own.use_height else None, choice)
    if choice == "AUTO" and member.character:
        choice = speech_settings(member.character).voice
    return Speaker(source, member.agent.id, member.agent.height, choice)


def language_code(stated: str) -> str:
    """From a code or a name, in any letter case. Without espeak-ng it cannot be checked."""
    language = stated.strip().lower().replace("_", "-")
    if not language or not espeak.program() or language in espeak.languages():
        return language
    for code, name in espeak.languages().items():
        if name.lower() == language:
            return code
    if language in model_languages().values():
        return language
    raise AuthoringError(
        f"espeak-ng has no language '{stated}'. Choose one under Agents > Acting > Speech."
    )


def neural_voice(speaker: Speaker, text: str) -> piper.Voice | None:
    settings = speech_settings(speaker.source)
    if settings.model:
        model = model_named(settings.model)
        voice = piper.Voice(model, min(settings.speaker, model.config.speakers - 1))
        if settings_of(speaker.source).kind == "CROWD":
            voice = suited([model], speaker.throat)
    elif models := models_for(language_code(settings.language) or espeak.usual_language(text)):
        voice = suited(models, speaker.throat)
    else:
        return None
    # It would only spell out the letters of another alphabet.
    is_foreign = espeak.usual_language(text) != "en" and voice.model.config.language[:2] == "en"
    semitones = voice.semitones + _PITCH_RANGE * settings.pitch
    voice = replace(voice, semitones=semitones, speed=voice.speed * settings.speed)
    return None if is_foreign else voice


def espeak_voice(speaker: Speaker, text: str) -> espeak.Voice | None:
    """None where it is not installed, or cannot read the text."""
    if not espeak.program():
        return None
    settings = speech_settings(speaker.source)
    variant, pitch = VARIANTS.get(speaker.choice), settings.pitch
    if variant is None or settings_of(speaker.source).kind == "CROWD":
        look = look_of(speaker.source, speaker.id, speaker.height)
        random, child = random_stream(speaker.id, "voice"), look.age < 13
        variants = FEMININE if speaker.throat.feminine else MASCULINE
        variant = str(random.choice(list(variants.values())))
        own = random.uniform(-0.25, 0.25)
        own = round(own, 1) if settings_of(speaker.source).kind == "CROWD" else own
        pitch = min(max(pitch + own + 0.6 * child, -1), 1)
    language = language_code(settings.language)
    language = language if language in espeak.languages() else language.partition("-")[0]
    voice = espeak.Voice(language, variant, pitch, settings.speed)
    return voice if espeak.can_read(text, voice) else None
