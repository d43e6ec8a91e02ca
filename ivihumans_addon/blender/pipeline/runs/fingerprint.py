"""A digest of all that a run is made from: its scenario, its directors, and what moves meanwhile.

Whatever a reader puts there counts, with no word here. The rules name only the fields that do not
count, such as names, and those that hold an index, which changes with the order of objects.
Each feature has the rules for its own director.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ....core.arrays import Array
from ....core.problems import skipping
from ....core.world.layout import KeyLocation, Link
from ....core.world.scenario import Agent, Scenario
from ....core.world.scenery import Footing, Piece, Scenery, Shape, Thing, transformed
from ....core.world.senses import Profile, Sensing
from ....core.world.stage import Drawn
from ...base.digests import Digester, Rules, keyed, unordered
from ...base.properties import settings_of
from ..feature import Identities
from .motions import motion_digests
from .opening import Opening

_RULES: Rules = {
    **{(kind, "name"): None for kind in (Thing, Agent, KeyLocation, Link, Profile)},
    (Piece, "in_viewport"): None,
    (Piece, "thing"): None,
    (Shape, "vertices"): lambda vertices: vertices * 10,  # as a piece may be scaled up
}
# What a message calls each field of the scenario.
_PARTS = {
    "scenery": "the set",
    "strokes": "the paint",
    "key_locations": "the places",
    "links": "the places",
    "agents": "the agents",
    "ground": "the ground's sizes",
    "routes": "the search for routes",
    "sensing": "the senses",
    "pre_roll": "the pre-roll",
}


def fingerprint(context: Any, opening: Opening, seconds: float) -> dict[str, str]:
    """By what a message calls each part. The scene is staged, and is left at its first frame."""
    scenario = replace(opening.scenario, pre_roll=settings_of(context.scene).pre_roll)
    watched = []
    for feature in opening.features:
        with skipping():
            watched += filter(None, [feature.watched(context, scenario, opening.directors)])
    digest = Digester(_RULES)
    things, places = _things(digest, scenario.scenery), digest.each(scenario.key_locations)
    identities = _identities(scenario, things, places)
    digest.rules |= _by_identity(identities)
    for feature in opening.features:
        digest.rules |= feature.digest_rules(identities)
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
    for feature, director in opening.features.items():
        if director and (settings := feature.digested(director, scenario)):
            parts[feature.part].append(digest(settings))
    for name, value in motion_digests(context, opening.reading, watched, seconds, digest):
        parts[name].append(value)
    return {name: f"{unordered(digests):x}" for name, digests in parts.items()}


def _things(digest: Digester, scenery: Scenery) -> Array:
    """(things,) of each with its pieces."""
    # A bake shows other drawn walls than were built, and whoever draws them watches them.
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


def _identities(scenario: Scenario, things: Array, places: Array) -> Identities:
    ids = np.array([agent.id for agent in scenario.agents], np.int64)
    # The last of them is for the index -1.
    subjects = np.concatenate([things, ids, np.zeros(1, np.int64)])
    stops = cache(lambda route: tuple(places[list(route)].tolist()))
    return Identities(ids.__getitem__, subjects.__getitem__, stops)


def _by_identity(identities: Identities) -> Rules:
    return {
        (Agent, "route"): identities.places,
        (Sensing, "values"): keyed(lambda key: (identities.subject(key[0]), key[1])),
        (Sensing, "assigned"): keyed(identities.agent),
        (Sensing, "principals"): None,  # told by the agents themselves
    }
