"""How the API reads and stores the action of a clip or a gesture, and the rig it was made for."""

from typing import Any

import bpy

from ....core.problems import AuthoringError
from ...base.listing import Field
from .assigning import armature_of


def _store_action(row: Any, action: Any) -> None:
    found = bpy.data.actions.get(action) if isinstance(action, str) else action
    if not isinstance(found, bpy.types.Action) and (
        action is not None or "act" not in row.bl_rna.properties
    ):
        raise AuthoringError(f"There is no action {action!r}.")
    row.action = found


CLIP_FIELDS = {
    "action": Field(lambda row: row.action, _store_action),
    "rig": Field(lambda row: row.rig, lambda row, to: setattr(row, "rig", to and armature_of(to))),
}
