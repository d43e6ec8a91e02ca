"""Find the scene's bake before it is changed, also one that was appended or saved long ago."""

from typing import Any

import bpy

from ....core.problems import AuthoringError
from ...base.animation_data import baked_action
from ...base.datablocks.aside import ASIDE
from ...base.keyframes.layering import written_curves
from ...base.stamps import BAKED, ROLE, STOCK
from ..agents.roster import settle_duplicates
from ..instances.settings import instance_settings
from ..keeping.ledger import HUMAN, enlist, key_of, made, take_stock
from ..keeping.work import worked_on
from ..rigs.settings import bake_settings
from .older import cast_older_bake


def recall_bake(scene: bpy.types.Scene) -> None:
    """Afterwards, the scene lists and has records of every object that is part of its bake."""
    for obj in scene.objects:
        if obj.mode == "EDIT" and BAKED in obj:
            raise AuthoringError(f"'{obj.name}' is in Edit Mode. Leave it, then try again.")
    settle_duplicates(scene)
    _unlink_stocks(scene)
    settings, crowds = bake_settings(scene), instance_settings(scene).crowds
    if older := cast_older_bake(scene):
        enlist(scene, older)
    known = {each.rig for each in settings.baked} | {each.object for each in crowds}
    is_appended = False
    for obj in (*older, *take_stock(scene)):
        if obj in known or ASIDE in obj:
            continue
        if obj[ROLE] == "Rig" and str(key_of(obj).agent) not in settings.baked:
            record, is_appended = settings.baked.add(), True
            record.name, record.rig = str(key_of(obj).agent), obj
            record.character = key_of(obj).original
        elif obj[ROLE].startswith("Crowd"):
            crowds.add().object, is_appended = obj, True
    if is_appended or not known:
        _note_strays(scene)


def _unlink_stocks(scene: bpy.types.Scene) -> None:
    """Appending a crowd puts the bodies that its nodes read in the scene."""
    stocks = {tree[STOCK] for tree in bpy.data.node_groups if STOCK in tree}
    for parent in (scene.collection, *scene.collection.children_recursive):
        for stock in stocks.intersection(parent.children) if not parent.library else ():
            parent.children.unlink(stock)


def _note_strays(scene: bpy.types.Scene) -> None:
    """The author's characters and props that came with the keys of another scene's bake."""
    settings = bake_settings(scene)
    known = {row.object for row in settings.strays}
    for obj in scene.objects:
        if BAKED not in obj and not obj.library and obj not in known and _is_covered(obj):
            settings.strays.add().object = obj


def _is_covered(obj: Any) -> bool:
    owners = filter(None, (obj, getattr(obj.data, "shape_keys", None)))
    return any(map(written_curves, owners))


def with_work(scene: bpy.types.Scene, ids: set[int]) -> set[int]:
    """Those of these agents whose rig holds the artist's work, even if it is set aside."""
    own = [obj for obj in made(scene, *HUMAN) if key_of(obj).agent in ids]
    found = {key_of(obj).agent for obj in own if ASIDE in obj}
    found |= {key_of(obj).agent for obj in worked_on([obj for obj in own if ASIDE not in obj])}
    # Whatever was done to the author's own armature would go to somebody else.
    leads = [row for row in bake_settings(scene).leads if row.object and baked_action(row.object)]
    return found | ({int(row.name) for row in leads} & ids)
