"""A scene's tennis settings."""

from typing import Any

import bpy
from bpy.props import PointerProperty

from ...base.properties import settings_of
from ...base.properties.declaring import STILL, number, switch
from .profile import equip

ROLES = ("first_player", "second_player", "referee")


def _is_agent(_settings: Any, obj: bpy.types.Object) -> bool:
    return settings_of(obj).kind == "AGENT"


def _is_prop(_settings: Any, obj: bpy.types.Object) -> bool:
    return settings_of(obj).kind == "NONE"


def _object(name: str, description: str) -> Any:
    return PointerProperty(name=name, description=description, type=bpy.types.Object, poll=_is_prop)


def _equip(settings: Any, _context: Any) -> None:
    for agent in filter(None, (getattr(settings, role) for role in ROLES)):
        equip(agent)


def _agent(name: str, description: str) -> Any:
    kind = bpy.types.Object
    return PointerProperty(
        name=name, description=description, type=kind, poll=_is_agent, update=_equip
    )


def _skill(name: str) -> Any:
    return number(name, "How truly the racket does what is meant", 0.7, 0, 1, subtype="FACTOR")


class TennisSettings(bpy.types.PropertyGroup):
    court: _object("Court", "Its origin is under the middle of the net, and X runs along it")
    first_player: _agent("First Player", "Serves first, from the court's -X end")
    second_player: _agent("Second Player", "Receives first, at the +X end")
    referee: _agent("Referee", "The agent who calls the score, from where it stands")
    first_skill: _skill("Skill")
    second_skill: _skill("Skill")
    games: number(
        "Games", "The games that win a set; a tie-break is played at this many all", 6, 1, 9
    )
    sets: number("Sets", "The sets that win the match", 2, 1, 3)
    change_ends: switch("Change Ends", "The players change ends after each odd game", True)
    growing_time: bpy.props.FloatProperty(
        name="Growing Time",
        description="How long the plants take to grow in the bake. At 0 they are grown throughout",
        default=20.0,
        min=0.0,
        max=86_400.0,
        unit="TIME_ABSOLUTE",
        **STILL,
    )
    ball: _object("Ball", "The object that flies")
    first_racket: _object(
        "First Racket", "Held at its origin, with Z up the shaft and X through it"
    )
    second_racket: _object("Second Racket", "Held as the first is")
    plants: _object("Plants", "The mesh that grows, by its absolute shape keys")
    # What the last bake keyed.
    keyed_ball: PointerProperty(type=bpy.types.Object, options={"HIDDEN"})
    keyed_plants: PointerProperty(type=bpy.types.Object, options={"HIDDEN"})


POINTERS = ((bpy.types.Scene, "ivihumans_tennis", TennisSettings),)


def tennis_settings(scene: bpy.types.Scene) -> Any:
    return scene.ivihumans_tennis  # pyright: ignore[reportAttributeAccessIssue]
