"""What a scene remembers of its bake: who plays each agent, and what was borrowed."""

from collections.abc import Collection
from typing import Any

import bpy

from ...base.properties import settings_of
from ...base.stamps import BAKED
from ..cast.performance import Performance
from ..cast.players import give_back
from ..instances.records import crowds_in, instanced_ids
from ..rigs.settings import bake_settings


def renew_bakes(scene: bpy.types.Scene, before: str, changed: Collection[int]) -> None:
    """The take of that id has been revised. Bakes of all but the `changed` agents still hold."""
    rigs = (each for each in bake_settings(scene).baked if int(each.name) not in changed)
    unrigged = set(changed) - {int(each.name) for each in bake_settings(scene).baked}
    crowds = () if unrigged & set(instanced_ids(scene)) else crowds_in(scene)
    for record in (*rigs, *crowds):
        if record.take_id == before:
            record.take_id = settings_of(scene).take_id


def _borrowings(performance: Performance) -> list[Any]:
    """The author's own objects that take keys."""
    player = performance.player
    objects = {player.rig, *player.parts, *performance.props}
    return [obj for obj in objects if BAKED not in obj and not obj.library]


def forget_bakes(scene: bpy.types.Scene, names: set[str] | None, new: list[Performance]) -> None:
    """Drop these agents' records, or all, and give back what the new bake does not borrow."""
    settings = bake_settings(scene)
    rows = [row for row, each in enumerate(settings.baked) if names is None or each.name in names]
    borrowed = {each.object for row in rows for each in settings.baked[row].borrowed}
    if names is None:
        borrowed |= {each.object for each in settings.strays}
        settings.strays.clear()
    for obj in borrowed - {obj for each in new for obj in _borrowings(each)} - {None}:
        give_back(obj)
    for row in reversed(rows):
        settings.baked.remove(row)


def remember_bake(scene: bpy.types.Scene, performance: Performance, take_id: str) -> None:
    settings, player = bake_settings(scene), performance.player
    record = settings.baked.add()
    record.name, record.look = str(performance.member.agent.id), player.look
    record.rig, record.character, record.take_id = player.rig, player.character, take_id
    for obj in _borrowings(performance):
        record.borrowed.add().object = obj
    if player.rig == player.character:
        lead = next((r for r in settings.leads if r.object == player.rig), None)
        lead = lead or settings.leads.add()
        lead.name, lead.object = record.name, player.rig


def show_notes(scene: bpy.types.Scene, notes: list[str]) -> None:
    shown = bake_settings(scene).notes
    shown.clear()
    for note in notes:
        shown.add().name = note
