"""The custom properties by which a bake knows what it made."""

import json
from typing import Any

BAKED = "ivihumans_baked"

WRITTEN = "ivihumans_written"  # on a bake's action: the curves that the bake wrote

# What an object is to the bake. The next bake finds it by these, whatever its name.
ROLE = "ivihumans_role"  # such as "Rig", or "Collider/Head"
AGENT = "ivihumans_agent"  # whose it is: an id, as text
SOURCE = "ivihumans_source"  # that agent's object, which is followed through an append
ORIGINAL = "ivihumans_original"  # the author's object that it is a copy of
LOOK = "ivihumans_look_digest"  # on a built-in human: of all that it was made from

UNWATCHED = "ivihumans_unwatched"  # attributes or nodes that the add-on sets between bakes
PAINTS = "ivihumans_paints"  # on a mesh, as JSON: what each material slot stands for
IDS = "ivihumans_ids"  # on a crowd's mesh: the int64 id of each point
STOCK = "ivihumans_stock"  # on its node tree: the collection of all that the nodes read
SURFACE = "ivihumans_surface"  # on a material that needs flattening, and its group: what it is
TEXTURE = "ivihumans_texture"  # on an image: its path from the name of its pack on

POSED = "ivihumans_posed"  # on a posed person, who is one plain mesh
FROZEN = "ivihumans_frozen"  # on one who stands in for an agent, and so is no part of the set


def put(block: Any, mark: str, value: Any) -> None:
    """Blender miscounts bytes that are written over others, so those are removed first."""
    block.pop(mark, None)
    block[mark] = value


def baked_channels(action: Any) -> set[tuple[str, int]]:
    """The data path and index of each curve in it that a bake wrote."""
    return {(path, index) for path, index in json.loads(action.get(WRITTEN, "[]"))}


FULL_FIGURE = "ivihumans_full_figure"  # on a camera: its automatic twin keeps feet in frame
