"""Give a crowd's member who has a rig the render settings that the artist gave the crowd."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ...base.datablocks.aside import homes_of
from ...base.datablocks.states import as_made, differences, record, state_of
from ...base.stamps import BAKED, IDS, ROLE
from ..agents.roster import FIRST_MEMBER
from ..keeping.ledger import key_of, made

# What decides how an object shows in a render's passes.
_SETTINGS = (
    *("is_holdout", "is_shadow_catcher", "pass_index", "lightgroup"),
    *("visible_camera", "visible_diffuse", "visible_glossy", "visible_shadow"),
    *("visible_transmission", "visible_volume_scatter"),
)
_INHERITED = "ivihumans_inherited"  # on an object: the names of those that follow its crowd
_MOVED = "ivihumans_with_crowd"  # on an object that has been put in its crowd's collections


def inherit_from_crowds(scene: bpy.types.Scene, objects: Iterable[Any]) -> None:
    """A setting that the artist has made on the person's own object stays as it is."""
    crowds = [
        (crowd, set((np.frombuffer(crowd.data.get(IDS, b""), np.int64) % FIRST_MEMBER).tolist()))
        for crowd in made(scene, "Crowd")
    ]
    for obj in (each for each in objects if crowds and each.get(ROLE)):
        source = key_of(obj).agent % FIRST_MEMBER
        if crowd := next((crowd for crowd, sources in crowds if source in sources), None):
            _take_settings(obj, crowd)
            _join(obj, homes_of(scene, crowd))


def _take_settings(obj: Any, crowd: Any) -> None:
    """They are recorded as the bake's doing, so that the next bake follows the crowd again."""
    changed = differences(state_of(crowd), as_made(crowd)).intersection(_SETTINGS)
    if not (names := changed | set(obj.get(_INHERITED, "").split())):
        return
    base = as_made(obj)
    names -= differences(state_of(obj), base)
    for name in names:
        setattr(obj, name, getattr(crowd, name))
    after, obj[_INHERITED] = state_of(obj), " ".join(sorted(names))
    kept = {path: value for path, value in base.items() if path not in names}
    record(obj, kept | {name: after[name] for name in names if name in after})


def _join(obj: Any, homes: list[Any]) -> None:
    """A collection may be a holdout too, or belong to another view layer."""
    if _MOVED in obj or not homes or set(homes) == set(now := obj.users_collection):
        return
    obj[_MOVED] = True
    if all(BAKED in each for each in now):
        for each in now:
            each.objects.unlink(obj)
        for each in homes:
            each.objects.link(obj)
