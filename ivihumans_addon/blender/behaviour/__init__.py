"""Smart objects' actions, profiles' needs and reactions, and agents' scripts."""

from typing import Any

import bpy
from bpy.props import PointerProperty

from ...core.behaviour.plans.extensions import register_action, register_behaviour
from ..senses.profile_settings import SET_USERS, ProfileSettings
from . import action_settings, conduct_settings, object_settings, overlays
from .authoring import (
    add_goal,
    add_need,
    add_reaction,
    add_step,
    clear_script,
    remove_action,
    repeat_script,
    set_action,
    set_conduct,
    set_state,
)
from .feature import BehaviourFeature, seats
from .presets import make_smart
from .reports import lateness, thought_at
from .stored import POINTER

__all__ = [
    "add_goal",
    "add_need",
    "add_reaction",
    "add_step",
    "clear_script",
    "lateness",
    "make_smart",
    "register_action",
    "register_behaviour",
    "remove_action",
    "repeat_script",
    "seats",
    "set_action",
    "set_conduct",
    "set_state",
    "thought_at",
]


CLASSES = (*action_settings.CLASSES, *conduct_settings.CLASSES, *object_settings.CLASSES)
FEATURE = BehaviourFeature()

_POINTERS: tuple[tuple[Any, str, Any], ...] = (
    (bpy.types.Object, POINTER, object_settings.ObjectBehaviour),
    (bpy.types.Scene, POINTER, object_settings.SceneBehaviour),
    (ProfileSettings, "conduct", conduct_settings.ConductSettings),
)


def attach() -> None:
    SET_USERS.append(action_settings.naming_rows)
    for owner, name, group in _POINTERS:
        setattr(owner, name, PointerProperty(type=group))
    for layer in overlays.LAYERS:
        layer.show()


def detach() -> None:
    SET_USERS.remove(action_settings.naming_rows)
    for layer in overlays.LAYERS:
        layer.hide()
    for owner, name, _ in _POINTERS:
        delattr(owner, name)
