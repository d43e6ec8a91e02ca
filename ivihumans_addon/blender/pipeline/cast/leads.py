"""Choose which agent plays each of the author's armatures itself. The others play copies."""

from typing import Any

import bpy

from ..keeping.ledger import key_of, made
from ..rigs.settings import bake_settings
from .characters import can_play


def leads_of(
    scene: bpy.types.Scene, wants: dict[int, Any], baking: set[int], whole: bool
) -> dict[Any, int]:
    """By character. One that cannot play has no lead.

    `wants` has the character, or None, of each agent that gets a rig. Those who are not `baking`
    keep their parts, unless the bake is of the `whole` scene.
    """
    leads: dict[Any, int] = {}
    for record in bake_settings(scene).baked:
        agent_id = int(record.name)
        stays = wants.get(agent_id) == record.rig if agent_id in baking else not whole
        if record.rig and record.rig == record.character and stays:
            leads[record.rig] = agent_id
    for row in bake_settings(scene).leads:
        if row.object and wants.get(int(row.name)) == row.object:
            leads.setdefault(row.object, int(row.name))
    # Whoever has a copy keeps it, as the author may have worked on that.
    copies = {key_of(obj)[::2] for obj in made(scene, "Rig")}
    for agent_id, character in wants.items():
        is_copy = (agent_id, character) in copies
        if not is_copy or all(c != character or (a, c) in copies for a, c in wants.items()):
            leads.setdefault(character, agent_id)
    playing = {record.rig for record in bake_settings(scene).baked}
    return {
        rig: agent_id
        for rig, agent_id in leads.items()
        if rig and (agent_id not in baking or can_play(scene, rig, rig in playing))
    }
