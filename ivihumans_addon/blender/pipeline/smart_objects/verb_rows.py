"""Store the verb, the target and the parameters that a Python call gives a row."""

from collections.abc import Mapping
from typing import Any

import bpy

from ....core.actions.verb import Verb
from ....core.problems import AuthoringError
from ...base.listing import store_settings
from ...base.markers import markers
from ...base.properties import settings_of
from ...base.properties.verbs import checked_parameters, write_parameters


def target_named(target: Any) -> Any:
    """A key location, an agent or a crowd comes before another object of that name."""
    if not isinstance(target, str):
        return target
    scene = bpy.context.scene
    marked = markers(scene, "KEY_LOCATION", "AGENT", "CROWD")
    titled = (obj for obj in marked if settings_of(obj).title == target)
    return next(titled, scene.objects.get(target, target))


def store_with_parameters(
    row: Any, values: Mapping[str, Any], what: str, verb: Verb | None
) -> None:
    """`verb` is the one that the row will have. If anything is refused, nothing is stored."""
    given = values.get("parameters")
    named = {
        name: target_named(values[name])
        for name in ("target", "partner", "after")
        if name in values
    }
    checked = checked_parameters(verb, given) if verb else {}
    if given and not verb:
        raise AuthoringError(f"{what} '{row.id_data.name}' has no verb that takes parameters.")
    store_settings(
        row, {name: each for name, each in values.items() if name != "parameters"} | named, what
    )
    if verb and "parameters" in values:
        write_parameters(row, verb, checked)
