"""A digest of all that a run is made from: its scenario, its directors, and what moves meanwhile.

Whatever a reader puts there counts, with no word here. The rules name only the fields that do not
count, such as names, and those that hold an index, which changes with the order of objects.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from types import MethodType
from typing import Any

import numpy as np

from ....core.arrays import Array
from ....core.behaviour.plans.director import Behaviour
from ....core.crowds.crowd_spec import Troupe
from ....core.crowds.director import CrowdDirector
from ....core.motion.speech.line import SpokenLine
from ....core.net.remote import Remote
from ....core.performers.director import Performers, Stream
from ....core.problems import skipping
from ....core.story import units
from ....core.story.director import Production
from ....core.story.play import Clause
from ....core.story.setting import Target
from ....core.tennis.match import Fixture, Match
from ....core.world.conduct import Conduct, Disposition, Step
from ....core.world.layout import KeyLocation, Link
from ....core.world.scenario import Agent, Scenario
from ....core.world.scenery import Footing, Piece, Scenery, Shape, Thing, transformed
from ....core.world.senses import Profile, Sensing
from ....core.world.smart import Offer, SmartObject
from ....core.world.stage import Drawn
from ...base.digests import Digester, Rules, unordered
from ...base.properties import settings_of
from ..feature import features
from .motions import motion_digests
from .opening import Opening

_SOUND_FOLDER = re.compile(r"(?i)(?<=\{sound: )[^{}]*[/\\]")  # which Save As may rewrite
_IDLE = (
    *((kind, "name") for kind in (Thing, Agent, KeyLocation, Link, Troupe, Profile, Disposition)),
    (Step, "title"),
    (Piece, "in_viewport"),
    (Piece, "thing"),
    (SpokenLine, "audio"),
    (SpokenLine, "heard"),
    (Production, "views"),  # the story's feature watches them, where they matter
)
# What a message calls each field of the scenario, and each director.
_PARTS: dict[Any, str] = {
    "scenery": "the set",
    "strokes": "the paint",
    "key_locations": "the places",
    "links": "the places",
    "agents": "the agents",
    "ground": "the ground's sizes",
    "routes": "the search for routes",
    "sensing": "the senses",
    "pre_roll": "the pre-roll",
    Behaviour: "what agents do",
    CrowdDirector: "the crowds",
    Production: "the story",
    Performers: "the performers",
    Match: "the match",
    Remote: "the avatars",
    MethodType: "the whiteboard",
}


def fingerprint(context: Any, opening: Opening, seconds: float) -> dict[str, str]:
    """By what a message calls each part. The scene is staged, and is left at its first frame."""
    scenario = replace(opening.scenario, pre_roll=settings_of(context.scene).pre_roll)
    watched = []
    for feature in features():
        with skipping():
            watched += filter(None, [feature.watched(context, scenario, opening.directors)])
    digest = Digester({**dict.fromkeys(_IDLE), **_SIMPLER})
    things, places = _things(digest, scenario.scenery), digest.each(scenario.key_locations)
    digest.rules |= _by_identity(scenario, things, places)
    values = vars(scenario) | {
        # A camera far off can be hidden by what nobody comes near.
        "scenery": unordered(things if watched else things[_within_reach(scenario)]),
        "key_locations": unordered(places),
        "links": frozenset(scenario.links),
        "agents": unordered(digest.each(scenario.agents)),
    }
    parts: dict[str, list[int]] = defaultdict(list)
    for name, value in values.items():
        parts[_PARTS.get(name, "the scene")].append(digest(value))
    for director in opening.directors:
        kind = director.func if isinstance(director, partial) else type(director)
        if kind is Remote:
            director = {scenario.agents[row].id for row in director.keywords["avatars"]}  # pyright: ignore
        # A director with nothing to direct is as good as none.
        if any(director.keywords.values()) if isinstance(director, partial) else director:
            parts[_PARTS.get(kind, "the scene")].append(digest(director))
    for name, value in motion_digests(context, opening.reading, watched, seconds, digest):
        parts[name].append(value)
    return {name: f"{unordered(digests):x}" for name, digests in parts.items()}


def _file_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


_SIMPLER: Rules = {
    (Shape, "vertices"): lambda vertices: vertices * 10,  # as a piece may be scaled up
    (SmartObject, "moved_by"): bool,
    (Offer, "clip"): bool,
    (Step, "sound"): _file_name,
    (SpokenLine, "sound"): _file_name,
    (Clause, "sound"): _file_name,
    (units.Line, "text"): partial(_SOUND_FOLDER.sub, ""),
}


def _things(digest: Digester, scenery: Scenery) -> Array:
    """(things,) of each with its pieces."""
    # A bake shows other walls of a live whiteboard than were built, and its feature watches them.
    pieces = [piece for piece in scenery.pieces if not isinstance(piece, Drawn)]
    sums = np.zeros(len(scenery.things), np.int64)
    np.add.at(sums, np.array([piece.thing for piece in pieces], np.int64), digest.each(pieces))
    shaped = {piece.thing for piece in scenery.pieces}
    own = [
        replace(thing, centre=np.zeros(3)) if index in shaped else thing
        for index, thing in enumerate(scenery.things)
    ]
    return sums + digest.each(own)


def _within_reach(scenario: Scenario) -> Array:
    """(things,) false for what is fixed, untagged, and too far from the ground to be sensed."""
    pieces = scenario.scenery.pieces
    counts = np.array([thing.smart for thing in scenario.scenery.things], bool)
    if not pieces:
        return counts
    boxes = np.array([transformed(piece.shape.box, piece.matrix) for piece in pieces])
    trodden = [piece.footing in (Footing.WALKABLE, Footing.DETECTED) for piece in pieces]
    starts = np.reshape([agent.position for agent in scenario.agents], (-1, 3))
    paint = [stroke.points + way * stroke.radius for stroke in scenario.strokes for way in (-1, 1)]
    ground = np.concatenate([boxes[trodden].reshape(-1, 3), starts, *paint])
    senses = (sense for profile in scenario.sensing.profiles for sense in profile.senses)
    reach = max((sense.distance for sense in senses), default=0.0) + 5.0
    low, high = ground.min(axis=0, initial=np.inf), ground.max(axis=0, initial=-np.inf)
    near = ((boxes.max(axis=1) > low - reach) & (boxes.min(axis=1) < high + reach)).all(axis=1)
    for piece, is_near in zip(pieces, near.tolist(), strict=True):
        counts[piece.thing] |= is_near or piece.animated
    return counts


def _by_identity(scenario: Scenario, things: Array, places: Array) -> Rules:
    """Rules that put what a thing, an agent or a place is for its index."""
    ids = np.array([agent.id for agent in scenario.agents], np.int64)
    # The last of them is for the index -1.
    subjects = np.concatenate([things, ids, np.zeros(1, np.int64)])
    agent, subject = ids.__getitem__, subjects.__getitem__

    def keyed(key: Callable[[Any], Any]) -> Callable[[Mapping[Any, Any]], Any]:
        return lambda mapping: {key(name): value for name, value in mapping.items()}

    def seats(seated: Mapping[int, tuple[int, ...]]) -> Any:
        return {agent(row): (subject(thing), *rest) for row, (thing, *rest) in seated.items()}

    held = keyed(lambda key: (subject(key[0]), key[1]))
    stops = cache(lambda route: tuple(places[list(route)].tolist()))
    return {
        (Agent, "route"): stops,
        (Sensing, "values"): held,
        (Sensing, "assigned"): keyed(agent),
        (Sensing, "principals"): None,  # told by the agents themselves
        (Conduct, "objects"): keyed(subject),
        (Conduct, "states"): held,
        (Conduct, "scripts"): keyed(agent),
        (Conduct, "seated"): seats,
        (Step, "subject"): subject,
        (Troupe, "agents"): agent,
        (Troupe, "places"): lambda indices: frozenset(stops(indices)),
        (Target, "subject"): subject,
        (Target, "pieces"): len,
        (Fixture, "ball"): subject,
        (Fixture, "players"): lambda rows: agent(list(rows)),
        (Fixture, "referee"): agent,
        (Stream, "agent"): agent,
    }
