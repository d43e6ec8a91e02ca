"""Reading the scene's smart objects: their actions, with slots in the world, and their states."""

from collections import defaultdict
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.actions.registry import verb_named
from ....core.actions.verb import Target
from ....core.arrays import Array
from ....core.problems import AuthoringError, refuse
from ....core.world.scenery import transformed
from ....core.world.smart import (
    PORTIONS,
    Condition,
    Effect,
    Offer,
    Slot,
    SmartObject,
    Test,
    Whose,
    plain,
)
from ...base.animation_data import baked_action
from ...base.properties.senses import is_smart
from ...base.properties.verbs import read_parameters
from ...base.units import in_metres, world_matrix
from ..rigs.resting import resting_matrix
from ..scenery.animated import animated_paths
from ..scenery.reading import SetReading
from ..senses.profiles import read_sets
from .action_settings import WITH_MOTION, performed
from .settings import behaviour_settings
from .targets import Targets

_PINNING = ("COPY_LOCATION", "COPY_TRANSFORMS", "LIMIT_LOCATION", "CLAMP_TO")  # constraints


class Offers(NamedTuple):
    objects: dict[int, SmartObject]
    states: dict[tuple[int, str], float]
    owners: dict[int, Any]  # for each thing with actions, the scene's object that shows it


def text_sets(scene: bpy.types.Scene) -> set[str]:
    return {plain(each.name) for each in read_sets(scene) if each.text}


def read_condition(stored: Any, texts: set[str], whose: Whose | None = None) -> Condition:
    name, whose = plain(stored.name), Whose[stored.whose] if whose is None else whose
    if name in texts:
        text = plain(stored.text)
        return Condition(name, Test.IS, text, whose) if text else Condition(name, whose=whose)
    return Condition(name, Test[stored.test], stored.value, whose)


def _read_effect(stored: Any, texts: set[str]) -> Effect:
    name = plain(stored.name)
    value = plain(stored.text) if name in texts else stored.value
    return Effect(name, value, stored.change == "ADD", Whose[stored.whose])


def read_states(obj: bpy.types.Object) -> dict[str, float]:
    return {
        plain(row.name): row.value for row in behaviour_settings(obj).states if row.name.strip()
    }


def slot_in_world(stored: Any, matrix: Array) -> Slot:
    way = matrix[:3, :3] @ np.array(stored.direction)
    return Slot(transformed(np.array(stored.position), matrix), float(np.arctan2(way[1], way[0])))


def _read_action(stored: Any, matrix: Array, texts: set[str], targets: Targets | None) -> Offer:
    name, verb = stored.name.strip() or verb_named(stored.kind).label, performed(stored)
    what, aim, parameters = f"Action '{name}' of '{stored.id_data.name}'", None, {}
    if targets and verb and not verb.usage:
        aim, parameters = targets.aim(verb, stored.target, what), read_parameters(stored, verb)
        if verb.needs_target and not aim and Target.THING not in verb.target:
            raise AuthoringError(f"{what} has no target. Choose one under Objects > Actions.")
    return Offer(
        name,
        stored.kind,
        stored.duration,
        tuple(slot_in_world(slot, matrix) for slot in stored.slots),
        tuple(read_condition(row, texts) for row in stored.conditions if row.name.strip()),
        tuple(_read_effect(row, texts) for row in stored.effects if row.name.strip()),
        verb.name if verb and stored.kind in WITH_MOTION else "",
        stored.clip.name if stored.clip and verb and verb.name == "CLIP" else "",
        stored.again_after,
        stored.script,
        {} if verb and verb.name == "CLIP" and parameters.keys() == {"name"} else parameters,
        aim,
    )


def read_offers(
    scene: bpy.types.Scene, reading: "SetReading", targets: Targets | None = None
) -> Offers:
    """Without `targets`, what is done at a slot has no target or parameters."""
    offers, texts = Offers({}, {}, {}), text_sets(scene)
    holders = {
        thing: obj
        for thing, obj in enumerate(reading.thing_objects())
        if obj
        and is_smart(obj)
        and (behaviour_settings(obj).actions or behaviour_settings(obj).states)
    }
    places = _Places(reading) if holders else None
    for thing, obj in holders.items():
        states = read_states(obj)
        offers.states.update({(thing, name): value for name, value in states.items()})
        if places and (stored := behaviour_settings(obj).actions):
            matrix, owner, alone = places.of(thing, obj)
            actions = tuple(_read_action(each, matrix, texts, targets) for each in stored)
            moves = any(each.verb in ("PICK_UP", "OPEN") for each in actions)
            if moves and (not alone or owner.library):
                refuse(
                    f"'{reading.scenery.things[thing].name}' is to be opened or carried, but "
                    f"cannot move by itself, as it is a part of '{owner.name}' or is linked. Use "
                    "Object > Apply > Make Instances Real, or make a library override.",
                    owner,
                )
            free, changes = alone and not owner.library, moves or PORTIONS in states
            pulls_out = any(each.kind == "SIT" and each.pull_out for each in stored)
            pulls_out = pulls_out and free and not changes and follows_deltas(owner)
            keyed = owner.name if free and (changes or pulls_out) else ""
            offers.objects[thing] = SmartObject(actions, bool(owner.children), keyed, pulls_out)
            offers.owners[thing] = owner
    return offers


def follows_deltas(obj: Any) -> bool:
    """Whether a bake can shift it, and leave all that the author does with it as it is."""
    falls = obj.rigid_body is not None and obj.rigid_body.type == "ACTIVE"
    pinned = any(each.enabled and each.type in _PINNING for each in obj.constraints)
    return not (falls or pinned or any(path.startswith("delta_") for path in animated_paths(obj)))


def read_seats(reading: "SetReading") -> list[Slot]:
    """Only the slots to sit on, which is quick and refuses nothing."""
    sits = [
        (thing, obj, action)
        for thing, obj in enumerate(reading.thing_objects())
        if obj and reading.scenery.things[thing].smart
        for action in behaviour_settings(obj).actions
        if action.kind == "SIT"
    ]
    places = _Places(reading) if sits else None
    return [
        slot_in_world(slot, places.of(thing, obj)[0])
        for thing, obj, action in sits
        for slot in action.slots
        if places
    ]


class _Places:
    """Where the objects that hold actions are, also inside instances."""

    def __init__(self, reading: "SetReading") -> None:
        self._reading = reading
        self._objects = {obj.session_uid: obj for obj in bpy.data.objects}
        self._first_piece: dict[int, int] = {}
        self._things_of: dict[int, set[int]] = defaultdict(set)
        for index, piece in enumerate(reading.scenery.pieces):
            self._first_piece.setdefault(piece.thing, index)
            self._things_of[reading.origins[index].owner].add(piece.thing)

    def of(self, thing: int, holder: Any) -> tuple[Array, Any, bool]:
        """Its matrix to metres, the scene's object that shows it, and if that shows it alone."""
        scenery, own = (
            self._reading.scenery,
            in_metres(world_matrix(holder), self._reading.unit_scale),
        )
        if scenery.things[thing].name == holder.name:
            if baked_action(holder) and not holder.constraints:  # it may be pulled out just now
                own = in_metres(resting_matrix(holder), self._reading.unit_scale)
            return own, holder, True
        if thing not in self._first_piece:
            own[:3, 3] = scenery.things[thing].centre
            return own, holder, False
        origin = self._reading.origins[self._first_piece[thing]]
        source, owner = self._objects[origin.source], self._objects[origin.owner]
        within = world_matrix(source).inverted_safe() @ world_matrix(holder)
        alone = owner.instance_type == "COLLECTION" and self._things_of[origin.owner] == {thing}
        return scenery.pieces[self._first_piece[thing]].matrix @ np.array(within), owner, alone
