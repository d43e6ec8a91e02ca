"""Reading a scene's story as a `Production`: its names, its objects and its settings."""

import re
from collections import Counter
from dataclasses import fields, replace
from itertools import pairwise
from typing import Any

import bpy
import numpy as np

from ....core.actions.registry import verb_named
from ....core.actions.verb import Target as TargetKind
from ....core.problems import AuthoringError
from ....core.story.activation import Band, Planning
from ....core.story.director import Production, Question
from ....core.story.play import Directory, Play, rehearse
from ....core.story.setting import Target
from ....core.world.scenario import Scenario
from ...base.markers import markers
from ...base.properties import settings_of
from ...base.properties.senses import is_smart
from ...base.stamps import BAKED
from ...base.units import in_metres, timeline, world_matrix
from ...pipeline.agents.roster import members
from ...pipeline.scenery.reading import SetReading
from ...pipeline.senses.profiles import read_sets
from ...pipeline.smart_objects.targets import read_curve
from ...pipeline.speech.lines import line_of
from .settings import FRONTS, LONGEST_QUESTION, story_settings
from .storing import read_story
from .viewer import camera_views


def has_story(scene: bpy.types.Scene) -> bool:
    settings = story_settings(scene)
    return bool(settings.scenes if settings.source == "PANELS" else settings.screenplay)


def _objects(scene: bpy.types.Scene) -> dict[str, Any]:
    """By name. The only "Vase.001" of a copied or appended scene answers to "Vase" as well."""
    found = {o.name: o for o in scene.objects if settings_of(o).kind == "NONE" and BAKED not in o}
    stems = {o: re.sub(r"\.\d{3,}$", "", settings_of(o).title) for o in scene.objects}
    counts = Counter(stems.values())
    only = (o for o in found.values() if counts[stems[o]] == 1 and o.type != "CAMERA")
    return {stems[obj]: obj for obj in only} | found


def read_play(scene: bpy.types.Scene) -> Play:
    objects, sources, crowds = _objects(scene), {}, {}
    for agent, source, *_ in members(scene):
        sources[agent.name] = source
        if settings_of(source).kind == "CROWD":
            crowds.setdefault(settings_of(source).title, []).append(agent.name)
    viewer = story_settings(scene).viewer
    if viewer and viewer not in sources.values():
        raise AuthoringError(
            f"The viewer '{viewer.name}' is no agent of this scene. Choose another in Story."
        )
    directory = Directory(
        agents=sources,
        crowds=crowds,
        places=[settings_of(obj).title for obj in markers(scene, "KEY_LOCATION")],
        objects=objects,
        smart={name for name, obj in objects.items() if is_smart(obj)},
        cameras=[name for name, obj in objects.items() if obj.type == "CAMERA"],
        curves={name for name, obj in objects.items() if obj.type == "CURVE" and obj.data.splines},
        sets=read_sets(scene),
        viewer=settings_of(viewer).title if viewer else "",
    )
    return rehearse(read_story(scene), directory, lambda who, *said: line_of(sources[who], *said))


def require_lines(play: Play) -> None:
    if not any(play.clauses.values()):
        raise AuthoringError(
            "There is no story: nobody has a line. Write one in the Story panel. "
            "In a screenplay, a row that begins with # is only a note."
        )


def read_planning(scene: bpy.types.Scene) -> Planning:
    stored = story_settings(scene).planning
    values = {f.name: getattr(stored, f.name) for f in fields(Planning) if f.name != "tie_break"}
    for name in ("introduction", "detail"):
        values[name] = Band(*values[name])
        if any(angle >= wider for angle, wider in pairwise(values[name])):
            raise AuthoringError(
                f"The angles of {name.title()} must rise from first to last. See Story > Planning."
            )
    if stored.easy_walk >= stored.longest_walk:
        raise AuthoringError("Longest Walk must be longer than Easy Walk. See Story > Planning.")
    return Planning(**values, tie_break=Planning.tie_break * stored.breaks_ties)


def question_of(scene: bpy.types.Scene, text: str) -> Question:
    if not isinstance(text, str) or not text.strip():
        raise AuthoringError(f"A question must be text that is not empty, not {text!r}.")
    if len(text) > LONGEST_QUESTION:
        raise AuthoringError(f"A question has at most {LONGEST_QUESTION} characters. Shorten it.")
    text, viewer = " ".join(text.split()), story_settings(scene).viewer
    return Question(text, line_of(viewer, text).seconds if viewer else 0.0)


def read_production(scene: bpy.types.Scene, reading: SetReading, scenario: Scenario) -> Production:
    play, settings, clock = read_play(scene), story_settings(scene), timeline(scene)
    objects, first_agent = _objects(scene), len(scenario.scenery.things)
    known = {place.name: Target(place.position, place.radius) for place in scenario.key_locations}
    known |= {name: _target(objects[name], reading) for name in play.targets & objects.keys()}
    for name in _followed_curves(play):
        known[name] = replace(known[name], curve=read_curve(scene, objects[name], "The story"))
    for number, agent in enumerate(scenario.agents):
        if agent.name in play.targets:
            known[agent.name] = Target(agent.position, subject=first_agent + number)
    asked = (each for each in settings.questions if each.text.strip())
    return Production(
        play,
        {name: known[name] for name in play.targets},
        read_planning(scene),
        cuts=settings.camera == "CUT",
        questions=tuple((clock.time(each.frame), question_of(scene, each.text)) for each in asked),
        views=camera_views(scene, play.story, scene.frame_start),
    )


def _followed_curves(play: Play) -> set[str]:
    gestures = (g for unit in play.clauses.values() for clause in unit for g in clause.gestures)
    directed = ((g.target, verb_named(g.direction.verb)) for g in gestures if g.direction)
    return {name for name, verb in directed if name and verb.target == TargetKind.CURVE}


def _target(obj: Any, reading: SetReading) -> Target:
    family = {each.session_uid for each in (obj, *obj.children_recursive)}
    matrix, showing = in_metres(world_matrix(obj), reading.unit_scale), story_settings(obj)
    size = obj.empty_display_size if obj.type == "EMPTY" else 0.0
    corners = np.array(obj.bound_box) @ matrix[:3, :3].T + matrix[:3, 3]
    radius = size * np.linalg.norm(matrix[:3, :3], axis=0).max()
    front = (matrix[:3, :3] @ FRONTS.get(showing.front, (0, 0, 0)))[:2]
    uids = reading.thing_uids
    return Target(
        centre=corners.mean(axis=0),
        radius=float(max(radius, np.linalg.norm(np.ptp(corners, axis=0)) / 2, 0.01)),
        pieces=tuple(n for n, origin in enumerate(reading.origins) if origin.owner in family),
        subject=uids.index(obj.session_uid) if obj.session_uid in uids else -1,
        front=front / np.linalg.norm(front) if np.linalg.norm(front) > 1e-6 else None,
        spread=showing.spread,
    )
