"""The calls that give smart objects actions and states."""

from collections.abc import Iterable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any, TypedDict, Unpack

import bpy

from ....core.problems import AuthoringError
from ....core.world.smart import Slot, plain
from ...base.arguments import check_options, finite, plain_value
from ...base.keywords import stores
from ...base.listing import (
    Field,
    Row,
    RowListing,
    remove,
)
from ...base.properties.verbs import listed_parameters
from ...base.units import in_metres, unit_scale, world_matrix
from ...base.versions import claim
from ..senses.tagging import require_taggable, tag
from ..smart_objects.action_settings import ActionSettings, StateSettings, performed
from ..smart_objects.offers import slot_in_world
from ..smart_objects.settings import behaviour_settings
from ..smart_objects.storing import new_action, place_slot, store_state
from ..smart_objects.verb_rows import store_with_parameters
from .clauses import Clause, clause_list

Object = bpy.types.Object


class ActionKeywords(TypedDict, total=False):
    kind: str
    duration: float
    motion: str
    again_after: float
    pull_out: bool
    script: str


@stores(ActionSettings)
def set_action(
    obj: Object,
    name: str,
    *,
    slots: Iterable[Sequence[float]] | None = None,
    conditions: Iterable[Clause] | None = None,
    effects: Iterable[Clause] | None = None,
    clip: bpy.types.Action | None = None,
    target: Object | str | None = None,
    parameters: Mapping[str, Any] | None = None,
    **options: Unpack[ActionKeywords],
) -> Row:
    """Change an object's action. If it has none of this name, one is added.

    Each of `slots` is (x, y, z, heading) in the world. `conditions` are such as
    ("object.portions", ">=", 1), also with "<=" and "==". `effects` are such as
    ("hunger", "-=", 50), also with "=" and "+=". A property is the agent's, unless it starts with
    "object." or "carried.". A name alone stands for 1.

    `kind` is any verb. `parameters` are those of that verb, or else of the `motion`.
    """
    require_taggable(obj)
    claim(bpy.context.scene)
    checked = check_options(ActionSettings, "Action", name, options)
    others = {"slots": slots, "conditions": conditions, "effects": effects, "clip": clip}
    others |= {"target": target, "parameters": parameters}
    listed = behaviour_settings(obj).actions
    is_new = name not in listed
    stored = new_action(obj, name, checked.get("kind", "USE")) if is_new else listed[name]
    try:
        actions.store(stored, checked | {key: to for key, to in others.items() if to is not None})
    except AuthoringError:
        if is_new:
            listed.remove(len(listed) - 1)
        raise
    tag(obj)
    return actions.row(stored)


def remove_action(obj: Object, name: str) -> None:
    """Remove an object's action by its name."""
    named = [each for each in actions(obj) if each.name == name]
    if not named:
        raise AuthoringError(f"'{obj.name}' has no action {name!r}.")
    remove(named[0])


def set_state(obj: Object, /, **states: float) -> None:
    """Give an object, an agent or a crowd the `states` that it starts with.

    Any name will do: `set_state(oven, hot=1)`.
    """
    for name, value in states.items():
        check_options(StateSettings, "State", name, {"value": value})
    tag(obj)
    for name, value in states.items():
        store_state(obj, plain(name), value)


def _slots_of(action: Any) -> list[tuple[float, ...]]:
    matrix = in_metres(world_matrix(action.id_data), 1.0)
    slots = (slot_in_world(each, matrix) for each in action.slots)
    return [(*slot.position.tolist(), slot.heading) for slot in slots]


def _store_slots(action: Any, slots: Iterable[Sequence[float]]) -> None:
    listed = list(slots)
    places = finite(listed, (-1, 4), "Slots, as (x, y, z, heading),") if listed else []
    action.slots.clear()
    bpy.context.view_layer.update()  # The object may have only just been moved.
    for place in places:
        slot = Slot(place[:3] * unit_scale(bpy.context.scene), place[3])
        place_slot(action.id_data, action.slots.add(), slot)


def _store_action(action: Any, **values: Any) -> None:
    values = {"motion": "CLIP", **values} if values.get("clip") else values
    chosen = {
        name: str(values.get(name, getattr(action, name))).upper() for name in ("kind", "motion")
    }
    check_options(ActionSettings, "Action", action.name, chosen)
    store_with_parameters(action, values, "Action", performed(SimpleNamespace(**chosen)))


def _parameters_of(action: Any) -> dict[str, Any]:
    return listed_parameters(action, verb) if (verb := performed(action)) else {}


def _behaviour(obj: Object) -> Any:
    if not isinstance(obj, Object):
        raise AuthoringError(f"Expected a Blender object, not {obj!r}.")
    return behaviour_settings(obj)


def _actions(obj: Object) -> Any:
    """An object's actions."""
    return _behaviour(obj).actions


def _states(obj: Object) -> Any:
    """The states of an object, an agent or a crowd. Each has a `name` and a `value`."""
    return _behaviour(obj).states


actions = RowListing(
    find=_actions,
    noun="action",
    add=set_action,
    but=("obj",),
    fields={
        "slots": Field(_slots_of, _store_slots),
        "parameters": Field(_parameters_of),
        "conditions": clause_list("conditions", "test"),
        "effects": clause_list("effects", "change"),
    },
    setter=_store_action,
    active="active_action",
)
states = RowListing(
    find=_states,
    noun="state",
    add=set_state,
    but=("obj", "states"),
    fields={
        "name": Field(lambda row: row.name),
        "value": Field(lambda row: plain_value(row.value)),
    },
)
