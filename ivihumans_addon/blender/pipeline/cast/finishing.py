"""Give a copy of the author's character a finish. Its own materials stay as they are."""

from typing import Any

from ....core.cast.look import Finish
from ...base.stamps import BAKED
from ..agents.look_settings import look_settings
from ..human.materials import finished
from ..rigs.duplicating import local_copy


def finish_of(source: Any) -> Finish:
    """An agent's or a crowd's."""
    return Finish[look_settings(source).finish]


def finish_parts(parts: list[Any], finish: Finish) -> None:
    """Through the objects' own slots, so that the copies still share their meshes."""
    for part in parts if finish != Finish.COLOUR else ():
        if hasattr(part.data, "materials") and not part.material_slots:
            if BAKED not in part.data:
                part.data = local_copy(part.data)
                for block in filter(None, (part.data, getattr(part.data, "shape_keys", None))):
                    block[BAKED] = True
            part.data.materials.append(None)
        for slot in part.material_slots:
            material = finished(slot.material, finish)
            slot.link = "OBJECT"
            slot.material = material
