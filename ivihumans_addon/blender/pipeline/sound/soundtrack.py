"""A bake's sound strips and subtitles. Both are plain Blender data, and need no add-on."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import bpy

from ....core.actions.posing import ShownCue, cues_of
from ....core.motion.cues import Cue
from ....core.motion.speech import piper
from ....core.motion.speech.subtitles import subtitles_of
from ....core.motion.speech.throat import Throat, suited
from ....core.motion.speech.utterance import Utterance, utterances
from ....core.motion.speech.wording import shown
from ....core.problems import AuthoringError
from ....core.random_streams import random_stream
from ....core.sound.crowd_sounds import cheers, claps, murmur
from ....core.sound.score import Event, Score, in_runs, score_of
from ....core.take import Take, Timeline
from ...base.properties import settings_of
from ...base.units import take_timeline
from ..agents.roster import Member, members
from ..instances.looks import as_models
from ..instances.records import instanced_ids
from ..instances.settings import edits_of
from ..keeping.strips import withdraw_strips
from ..render.worker import SUBTITLES
from ..speech.lines import lines_of, why_silent
from ..speech.models import model_languages, models_for
from ..speech.voices import speaker_of
from .strips import add_sounds, mixed

_UNNOTICED = 0.2  # seconds of the end of a line, which are mostly silence
_RAGGED = 0.05  # seconds by which those who speak together differ
_PAUSE = 3.0  # seconds of a crowd's silence, after which a new strip begins
# For each of a crowd's sounds: its echo, and the RMS that it may reach. A line has 0.085.
_LEVELS = {"Murmur": (0.8, 0.025), "Applause": (0.6, 0.09), "Cheers": (0.9, 0.09)}
_CHORUS = 0.14
_MOST_CLAPPING = 30_000  # seconds of it in all, beyond which some people stand for the rest


class _Person(NamedTuple):
    column: int  # of the take
    member: Member
    model: Member  # whose look it wears, which for an instance is a shared one
    cues: list[ShownCue]


def bake_soundtrack(scene: Any, take: Take) -> list[str]:
    clock, people = take_timeline(scene, take), _people(scene, take)
    said, notes = _everything_said(people, take)
    clear_soundtrack(scene)
    # What a crowd says together is shown once.
    together = {(each.start, each.line.text): each for _, each in said}
    if subtitles := subtitles_of(together.values()):
        scene[SUBTITLES] = [
            {"start": clock.frame(start), "end": clock.frame(end), "text": text}
            for start, end, text in subtitles
        ]
    if not bpy.app.build_options.audaspace:
        audible = any(each.line.audio for _, each in said)
        return notes + ["This Blender was built without sound, so the lines are silent."] * audible
    try:
        scored = sorted(_line_scores(said, take, clock), key=lambda each: each[2].frame)
        crowded = add_sounds(scene, "line", mixed(scene, scored))
        add_sounds(scene, "crowd", mixed(scene, _crowd_scores(people, take, clock)))
    except OSError as error:
        return [*notes, f"Some lines are silent ({error.strerror}). Make room, and bake again."]
    except AuthoringError as error:
        return [*notes, f"The crowd is silent. {error}"]
    if crowded is not None:
        notes.append(f"Too many speak at once at frame {crowded}: later lines have no sound.")
    return notes


def clear_soundtrack(scene: Any) -> None:
    scene.pop(SUBTITLES, None)
    withdraw_strips(scene)


def _people(scene: Any, take: Take) -> list[_Person]:
    """Those who make a sound."""
    cues: dict[int, list[ShownCue]] = defaultdict(list)
    for given in cues_of(take):
        if given.cue.gesture.speaks or given.action.verb in ("CLAP", "CHEER"):
            cues[take.ids[given.agent]].append(given)
    if not cues:
        return []  # without going through a large crowd
    edits = edits_of(scene)
    heard = cues.keys() - {id_ for id_, edit in edits.items() if edit.hidden}
    shared = {*instanced_ids(scene).tolist(), *(id_ for id_ in edits if edits[id_].promoted)}
    everyone = {each.agent.id: each for each in members(scene) if each.agent.id in heard}
    models = as_models(scene, [each for id_, each in everyone.items() if id_ in shared])
    return [
        _Person(cues[id_][0].agent, member, models.get(id_, member), cues[id_])
        for id_, member in everyone.items()
    ]


def _everything_said(
    people: list[_Person], take: Take
) -> tuple[list[tuple[_Person, Utterance]], list[str]]:
    """Each line with its speaker, in order, and notes for the author."""
    said, notes = [], []
    for person in people:
        agent, source = person.member.agent, person.member.source
        try:
            lines = lines_of(person.model, (each.cue for each in person.cues))
        except AuthoringError as error:  # of an agent that was not baked as a rig this time
            notes.append(str(error))
            continue
        cue_ends = {cue.start: min(cue.end, cue.start + it.seconds) for cue, it in lines.items()}
        for each in utterances(lines, lines, agent.id):
            if each.start < take.seconds and each.end > 0:
                said.append((person, each))
                if fault := _fault(each, source, cue_ends[each.start], take.seconds):
                    notes.append(f"Agent '{settings_of(source).title}': {fault}.")
    return sorted(said, key=lambda pair: pair[1].start), list(dict.fromkeys(notes))[:5]


def _fault(said: Utterance, speaker: Any, cue_end: float, take_end: float) -> str | None:
    """Why a line is not heard in full, where the author would expect it to be."""
    words = f"'{shown(said.line.text)[:30]}'"
    if said.end > take_end + _UNNOTICED:
        return f"the take ends before {words} does. Simulate for longer"
    if said.end < cue_end - _UNNOTICED:
        return f"{words} is cut off by its next line. Start that later"
    return why_silent(said.line, speaker)


def _line_scores(
    said: list[tuple[_Person, Utterance]], take: Take, clock: Timeline
) -> Iterator[tuple[str, str, Score]]:
    """One for each line, which all of a crowd who say it at about one time share."""
    groups: dict[tuple[Any, str], list[Event]] = defaultdict(list)
    speakers, played = {person.column: person.member for person, _ in said}, set()
    for person, each in said:
        if not (audio := each.line.audio) or (each.line.sound and (audio, each.start) in played):
            continue
        # Copies of one sound at one instant would be heard as one loud voice.
        late = random_stream(person.member.agent.id, "ragged").uniform(0, _RAGGED)
        late *= (audio, each.start) in played
        played.add((audio, each.start))
        event = Event(audio, person.column, each.start + late, each.end + late)
        groups[person.member.source, each.line.text].append(event)
    for (source, text), events in groups.items():
        is_crowd = settings_of(source).kind == "CROWD"
        for run in in_runs(events, 0.0) if is_crowd else ([each] for each in events):
            agent, alone = speakers[run[0].column].agent, len(run) == 1
            label = f"{agent.name if alone else settings_of(source).title}: {shown(text)}"[:48]
            score = score_of(run, take, clock, loudest=1.0 if alone else _CHORUS)
            yield label, f"{agent.id} {text}", score


def _crowd_scores(
    people: list[_Person], take: Take, clock: Timeline
) -> list[tuple[str, str, Score]]:
    """Anyone's claps, but only a crowd's murmur and cheers, which would not pass in a close-up."""
    events: dict[str, list[Event]] = {name: [] for name in _LEVELS}
    voice_for, throat_of = cache(_murmuring_voice), cache(lambda speaker: speaker.throat)
    clapping = [
        (_within(given.cue, take), person.column, person.member.agent.id)
        for person in people
        for given in person.cues
        if given.action.verb == "CLAP"
    ]
    every = 1 + int(sum(cue.duration for cue, *_ in clapping) / _MOST_CLAPPING)
    events["Applause"] = [clap for each in clapping[::every] for clap in claps(*each, every)]
    for column, member, model, cues in people:
        id_, speaker = member.agent.id, speaker_of(member.source, model)
        is_heard = settings_of(member.source).kind == "CROWD" and speaker.choice != "SILENT"
        if not is_heard or all(each.action.verb == "CLAP" for each in cues):
            continue
        throat = throat_of(speaker)
        for given in (each for each in cues if each.action.verb == "CHEER"):
            events["Cheers"] += cheers(_within(given.cue, take), column, id_, throat)
        for each in utterances((_within(given.cue, take) for given in cues), {}, id_):
            if each.line.phrases:
                events["Murmur"] += murmur(each, column, throat, voice_for(throat.feminine))
    scored = []
    for name, own in events.items():
        own = [each for each in own if each.end > 0 and each.start < take.seconds]
        runs = in_runs(own, _PAUSE)
        scored += [(name, name, score_of(run, take, clock, *_LEVELS[name])) for run in runs]
    return sorted(scored, key=lambda each: each[2].frame)


def _within(cue: Cue, take: Take) -> Cue:
    """A crowd's activity may have no end."""
    return replace(cue, duration=min(cue.duration, take.seconds + 1 - cue.start))


def _murmuring_voice(feminine: bool) -> piper.Voice | None:
    """The quickest that suits. Any language will do."""
    models = models_for("en") or list(model_languages())
    for model in sorted(models, key=lambda each: each.path.stat().st_size):
        if not (voice := suited([model], Throat(feminine, 0.0, 1.0, 0))).semitones:
            return voice
    return None
