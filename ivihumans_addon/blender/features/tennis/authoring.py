"""Setting up the scene's tennis match, and reading its score."""

from math import pi
from typing import Any, NamedTuple, TypedDict, Unpack

import bpy
import numpy as np

from ....core.problems import AuthoringError
from ....core.tennis.court import STAND, Court
from ....core.tennis.grounds.grammar import SEAT
from ....core.tennis.records import Recorded
from ....core.tennis.scoring import Score
from ....core.world.clock import LONGEST_RUN
from ...base.arguments import assign, check_options, check_ranges, finite
from ...base.keywords import Point, stores
from ...base.markers import attach_to, numbered_name
from ...base.objects import in_scene
from ...base.properties import settings_of
from ...base.properties.scenes import SceneSettings
from ...base.units import take_timeline, unit_scale
from ...base.versions import claim
from ...pipeline.agents.authoring import add_agent
from ...pipeline.agents.roster import members
from ...pipeline.bake.baking import remove_rig
from ...pipeline.gestures.authoring import add_gesture
from ...pipeline.human.building import set_look
from ...pipeline.runs.takes import required_take
from .building import build_court
from .keying import unkey_match
from .settings import ROLES, TennisSettings, tennis_settings

_PROPS = {"ball": "Ball", "first_racket": "First Racket", "second_racket": "Second Racket"}
_PROPS |= {"court": "Court", "plants": "Plants"}
_WHITE = (0.92, 0.92, 0.89)
_KIT = {"top": "T_SHIRT", "bottom": "SHORTS", "shoes": "TRAINERS", "glasses": "NONE", "age": 25}
_KIT |= {"bottom_colour": _WHITE, "shoe_colour": _WHITE}
_LOOKS: tuple[Any, ...] = (
    _KIT | {"top_colour": _WHITE},
    _KIT | {"top_colour": (0.8, 0.08, 0.03)},
    {"top": "JACKET", "top_colour": (0.017, 0.03, 0.1), "age": 45},
)


class TennisKeywords(TypedDict, total=False):
    first_player: bpy.types.Object | None
    second_player: bpy.types.Object | None
    referee: bpy.types.Object | None
    court: bpy.types.Object | None
    ball: bpy.types.Object | None
    first_racket: bpy.types.Object | None
    second_racket: bpy.types.Object | None
    plants: bpy.types.Object | None
    first_skill: float
    second_skill: float
    games: int
    sets: int
    change_ends: bool
    growing_time: float


class TennisMatch(NamedTuple):
    court: bpy.types.Object
    first_player: bpy.types.Object
    second_player: bpy.types.Object
    referee: bpy.types.Object
    ball: bpy.types.Object


def add_tennis(
    location: Point = (0, 0, 0),
    heading: float = 0.0,
    *,
    names: tuple[str, str, str] | None = None,
    seed: int = 0,
) -> TennisMatch:
    """Build the scene's match: a court along `heading`, two players and a referee.

    `names` are those of the three agents, and `seed` varies the plants.
    """
    scene = bpy.context.scene
    settings, scale = tennis_settings(scene), unit_scale(scene)
    location = finite(location, (3,), "The tennis court's location")
    court = Court(location * scale, float(finite(heading, (), "The tennis court's heading")))
    check_ranges(SceneSettings, "The tennis court", seed=seed)
    if names is not None and not (
        isinstance(names, tuple | list)
        and all(isinstance(name, str) and name.strip() for name in names)
        and len(set(names)) == len(names) == 3
    ):
        raise AuthoringError(f"Give three names, of the players and the referee, not {names!r}.")
    if in_scene(scene, settings.court):
        raise AuthoringError(
            f"A scene has one tennis match, and this one's is on '{settings.court.name}'. "
            "Delete that court first."
        )
    claim(scene)
    parts = build_court(scene, location, court.heading, int(seed))
    for setting, part in _PROPS.items():
        setattr(settings, setting, parts[part])
    service = Score().service()
    places = (service.position_of(0), service.position_of(1), np.array(STAND))
    for number, (role, place, turn) in enumerate(zip(ROLES, places, (0, pi, -pi / 2), strict=True)):
        name = names[number] if names else numbered_name(scene, ("Player", "Referee")[number // 2])
        agent = add_agent(name, court.world(place) / scale, court.heading + turn)
        attach_to(agent, parts["Court"])
        set_look(agent, carries="NONE", **_LOOKS[number])
        assign(settings, {role: agent})
    seat = bpy.data.objects.new("Referee's Seat", None)
    seat.parent, seat.location, seat.rotation_euler.z = parts["Court"], SEAT, -pi / 2
    seat.empty_display_size = 0.2
    parts["Court"].users_collection[0].objects.link(seat)
    add_gesture(settings.referee, "SIT", 0.0, LONGEST_RUN, target=seat)
    bpy.context.view_layer.update()
    return TennisMatch(*(getattr(settings, name) for name in TennisMatch._fields))


@stores(TennisSettings)
def set_tennis(**settings: Unpack[TennisKeywords]) -> None:
    """Change the scene's match. An agent that joins it with no profile is given "Tennis"."""
    for name in settings.keys() & {*ROLES, *_PROPS}:
        obj = settings.get(name)
        kind, wanted = ("AGENT", "a single agent") if name in ROLES else ("NONE", "part of the set")
        if not (
            obj is None or (isinstance(obj, bpy.types.Object) and settings_of(obj).kind == kind)
        ):
            raise AuthoringError(f"Tennis: {name} must be {wanted}, not {obj!r}.")
    checked = check_options(TennisSettings, "Match", "Tennis", settings)
    claim(bpy.context.scene)
    assign(tennis_settings(bpy.context.scene), checked)


def remove_tennis() -> None:
    """Delete the court and all that is parented to it, which its own agents are."""
    scene = bpy.context.scene
    settings = tennis_settings(scene)
    if not in_scene(scene, settings.court):
        raise AuthoringError("This scene has no tennis match.")
    if settings.court.library:
        raise AuthoringError(f"'{settings.court.name}' is linked. Remove it in its own file.")
    claim(scene)
    unkey_match(scene)
    objects = [settings.court, *settings.court.children_recursive]
    for member in members(scene):
        if member.source in objects:
            remove_rig(scene, member.agent.id)
    meshes, homes = {obj.data for obj in objects} - {None}, settings.court.users_collection
    bpy.data.batch_remove(objects)
    bpy.data.batch_remove([mesh for mesh in meshes if not mesh.users])
    spare = (each for each in homes if each != scene.collection)
    bpy.data.batch_remove([each for each in spare if not (each.objects or each.children)])


def tennis_score(frame: float | None = None) -> Score:
    """At a frame of the take, or at its end: `sets`, `games`, `points` and `winner`."""
    scene = bpy.context.scene
    match = Recorded.of((take := required_take(scene)).records)
    if match is None:
        raise AuthoringError("The take has no tennis match. Simulate again.")
    frame = np.inf if frame is None else float(finite(frame, (), "The frame"))
    return match.standing(take_timeline(scene, take).time(frame)).score
