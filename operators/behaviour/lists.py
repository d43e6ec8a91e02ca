"""Adding, removing and reordering the rows of behaviour's lists."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import EnumProperty, IntProperty

from ...ivihumans_addon.blender.agents import active_agent
from ...ivihumans_addon.blender.behaviour.authoring import FEELINGS, RESPONSE_DEFAULTS
from ...ivihumans_addon.blender.behaviour.conduct_settings import RESPONSES
from ...ivihumans_addon.blender.behaviour.object_settings import TAKE_TARGET, VERBS
from ...ivihumans_addon.blender.behaviour.stored import active_action, active_conduct, behaviour_of
from ...ivihumans_addon.blender.declaring import assign
from ...ivihumans_addon.blender.senses import tag
from ...ivihumans_addon.blender.senses.profiles import editable
from ...ivihumans_addon.core.problems import AuthoringError
from ..base import Action


def _object(context: Any) -> Any:
    return context.active_object and behaviour_of(context.active_object)


def _action(context: Any) -> Any:
    return active_action(context.active_object)


def _conduct(context: Any) -> Any:
    editable(context.scene)
    return active_conduct(context.scene)


def _script(context: Any) -> Any:
    return (agent := active_agent(context)) and behaviour_of(agent)


# By a list's name: what holds it, and the name of its active index, if it has one.
_LISTS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "actions": (_object, "active_action"),
    "states": (_object, ""),
    "slots": (_action, "active_slot"),
    "conditions": (_action, ""),
    "effects": (_action, ""),
    "needs": (_conduct, "active_need"),
    "goals": (_conduct, ""),
    "reactions": (_conduct, "active_reaction"),
    "steps": (_script, "active_step"),
}


def _list_choice() -> Any:
    items = [(name.upper(), name.title(), "", number) for number, name in enumerate(_LISTS)]
    return EnumProperty(name="List", description="Which list", items=items, options={"HIDDEN"})


class _List:
    def __init__(self, context: Any, name: str) -> None:
        find, self._active = _LISTS[name.lower()]
        if not (owner := find(context)):
            raise AuthoringError(f"Select something that has {name.lower()} first.")
        self._owner, self.rows = owner, getattr(owner, name.lower())

    @property
    def index(self) -> int:
        return getattr(self._owner, self._active) if self._active else len(self.rows) - 1

    def choose(self, index: int) -> None:
        if self._active:
            setattr(self._owner, self._active, max(min(index, len(self.rows) - 1), 0))

    def add(self, **values: Any) -> Any:
        """After the active row."""
        index = min(self.index + 1, len(self.rows))
        assign(self.rows.add(), values)
        self.rows.move(len(self.rows) - 1, index)
        self.choose(index)
        return self.rows[index]


class IVIHUMANS_OT_add_behaviour_row(Action):
    """Add a row, and then name its property"""

    bl_idname = "ivihumans.add_behaviour_row"
    bl_label = "Add"

    rows: _list_choice()

    def run(self, context: bpy.types.Context) -> None:
        _List(context, self.rows).add()
        if self.rows == "STATES":
            tag(context.active_object)


class IVIHUMANS_OT_remove_behaviour_row(Action):
    """Remove this row"""

    bl_idname = "ivihumans.remove_behaviour_row"
    bl_label = "Remove"

    rows: _list_choice()
    index: IntProperty(
        name="Row", description="-1 for the active one", default=-1, options={"HIDDEN", "SKIP_SAVE"}
    )

    def run(self, context: bpy.types.Context) -> None:
        chosen = _List(context, self.rows)
        index = chosen.index if self.index < 0 else self.index
        if 0 <= index < len(chosen.rows):
            chosen.rows.remove(index)
            chosen.choose(index)


class IVIHUMANS_OT_move_behaviour_row(Action):
    """Move the active row up or down"""

    bl_idname = "ivihumans.move_behaviour_row"
    bl_label = "Move"

    rows: _list_choice()
    by: IntProperty(name="By", description="Rows down", default=1, options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        chosen = _List(context, self.rows)
        if 0 <= (goal := chosen.index + self.by) < len(chosen.rows):
            chosen.rows.move(chosen.index, goal)
            chosen.choose(goal)


class IVIHUMANS_OT_add_need(Action):
    """Add a need to the profile"""

    bl_idname = "ivihumans.add_need"
    bl_label = "Add Need"

    need: EnumProperty(
        name="Need",
        description="What the agents come to need",
        items=(
            ("HUNGER", "Hunger", "Food stills it", 0),
            ("THIRST", "Thirst", "A vending machine quenches it", 1),
            ("TIREDNESS", "Tiredness", "A chair or a bench relieves it", 2),
            ("CURIOSITY", "Curiosity", "Exhibits satisfy it", 3),
            ("OTHER", "Other", "A property that actions of your own lower", 4),
        ),
    )

    def run(self, context: bpy.types.Context) -> None:
        name = self.need.lower() if self.need != "OTHER" else "need"
        _List(context, "needs").add(name=name, feeling=FEELINGS.get(name, ""))


class IVIHUMANS_OT_add_reaction(Action):
    """Add a reaction to the profile"""

    bl_idname = "ivihumans.add_reaction"
    bl_label = "Add Reaction"

    response: EnumProperty(name="Response", description="What the agents do", items=RESPONSES)

    def run(self, context: bpy.types.Context) -> None:
        usual = RESPONSE_DEFAULTS.get(self.response, {})
        added = _List(context, "reactions").add(response=self.response, **usual)
        added.trigger.name = "danger" if self.response in ("FLEE", "TELL", "LEAVE") else ""


class IVIHUMANS_OT_add_step(Action):
    """Add a step to the active agent's script. Another selected object becomes its target"""

    bl_idname = "ivihumans.add_step"
    bl_label = "Add Step"

    verb: EnumProperty(name="Step", description="What to do", items=VERBS)

    def run(self, context: bpy.types.Context) -> None:
        added = _List(context, "steps").add(verb=self.verb, frame=context.scene.frame_current)
        added.seconds = 2.0 if self.verb in ("WAIT", "LOOK_AT") else 0.0
        others = [obj for obj in context.selected_objects if obj != active_agent(context)]
        if self.verb in TAKE_TARGET and len(others) == 1:
            added.target = others[0]


CLASSES = (
    IVIHUMANS_OT_add_behaviour_row,
    IVIHUMANS_OT_remove_behaviour_row,
    IVIHUMANS_OT_move_behaviour_row,
    IVIHUMANS_OT_add_need,
    IVIHUMANS_OT_add_reaction,
    IVIHUMANS_OT_add_step,
)
