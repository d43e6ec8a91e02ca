"""Tell whether Python code that a take was made with has been edited since."""

import json
from typing import Any

import bpy

from ....core.actions.record import actions_of
from ....core.actions.tasks.extensions import ACTIONS, BEHAVIOURS
from ....core.code_digests import code_digest, is_edited
from ....core.perception.heuristics import registered_heuristics
from ....core.perception.read_records import Recollection
from ....core.take import Take
from ..smart_objects.settings import behaviour_settings


def registered_code() -> dict[str, dict[str, Any]]:
    """The functions that scripts have registered, by their kind and their name."""
    return {"behaviour": BEHAVIOURS, "action": ACTIONS, "heuristic": registered_heuristics()}


def code_note() -> str:
    """For `edited_code` to compare with."""
    kinds = registered_code().items()
    return json.dumps({kind: {n: code_digest(f) for n, f in own.items()} for kind, own in kinds})


def edited_code(take: Take, note: str) -> list[str]:
    """What a message calls each. One that is not registered at present cannot be compared."""
    then = json.loads(note)
    edited = [
        (kind, name)
        for kind, digests in json.loads(code_note()).items()
        for name, now in digests.items()
        if name not in then[kind] or is_edited(then[kind][name], now)
    ]
    used = _used(take) if edited else {}
    return [f"the {kind} '{name}'" for kind, name in edited if name in used[kind]]


def _used(take: Take) -> dict[str, set[Any]]:
    offers = (each for obj in bpy.data.objects for each in behaviour_settings(obj).actions)
    profiles = Recollection(take.records).profiles if "minds/header" in take.records else []
    senses = (sense for profile in profiles for sense in profile.senses)
    return {
        "behaviour": {a.parameters.get("name") for a in actions_of(take) if a.verb == "BEHAVIOUR"},
        "action": {offer.script for offer in offers},
        "heuristic": {each.heuristic for sense in senses for each in sense.heuristics},
    }
