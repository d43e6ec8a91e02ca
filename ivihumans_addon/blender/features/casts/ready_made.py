"""The job that offers realistic people in the Asset Browser.

Each is an ordinary agent, whose id gives their look. The first copy in a scene keeps that id.
"""

from typing import Any
from zlib import crc32

import bpy

from ....core.problems import AuthoringError
from ...base.background import BackgroundJob
from ...base.properties import settings_of
from ...base.versions import claim
from ...pipeline.agents.look_settings import store_look
from ...pipeline.agents.people_packs import usable_packs
from . import worker
from .keeping import new_asset, show_picture

TAG = "Realistic People"


def offered() -> list[Any]:
    own = (obj for obj in bpy.data.objects if not obj.library)
    return [obj for obj in own if obj.asset_data and TAG in obj.asset_data.tags]


class Offering(BackgroundJob):
    """They take the place of those who were offered before."""

    def __init__(self, count: int, seed: int) -> None:
        claim(bpy.context.scene)
        if count and not usable_packs():
            raise AuthoringError("No realistic people are installed. Press Get People.")
        super().__init__()
        names = [f"Person {index + 1:02}" for index in range(count)]
        self._people = {name: crc32(f"{name} {seed}".encode()) >> 1 | 1 for name in names}
        self.start(worker.__name__, {"people": list(self._people.values())})

    def finish(self) -> str:
        bpy.data.batch_remove(offered())
        for index, (name, agent_id) in enumerate(self._people.items()):
            asset = new_asset(bpy.context.scene, name)
            store_look(asset, {"kind": "REALISTIC"})
            settings_of(asset).agent.id = agent_id
            asset.asset_data.description = "Drag them into the set to add an agent"
            asset.asset_data.tags.new(TAG)
            show_picture(asset, self.folder / f"{index}.png")
        return f"The Asset Browser has {len(self._people)} realistic people"
