"""Gather the people's textures into the .blend file, for a render farm."""

from collections.abc import Iterator
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ...base.datablocks.replacing import held_by
from ...base.relative_paths import file_at
from ...base.stamps import POSED, STOCK
from ..human.images import find_textures
from ..keeping.ledger import made
from ..rigs.settings import bake_settings


def _images_in(tree: Any) -> Iterator[Any]:
    for node in tree.nodes if tree else ():
        yield from filter(None, [getattr(node, "image", None)])
        yield from _images_in(getattr(node, "node_tree", None))


def _people(scene: bpy.types.Scene) -> Iterator[Any]:
    """Posed people, the bake's objects, its instances' bodies, and the author's characters."""
    yield from (obj for obj in scene.objects if POSED in obj)
    yield from (row.object for each in bake_settings(scene).baked for row in each.borrowed)
    for obj in made(scene):
        yield obj
        for stock in filter(None, (each.get(STOCK) for each in held_by(obj))):
            yield from stock.all_objects


def gather_textures() -> int:
    """Pack the textures of all baked and posed people into the file. Returns how many were outside.

    It then renders on a machine that has neither the add-on nor the packs. If a texture is
    missing, or is in a linked file, none is packed.
    """
    find_textures()
    people = (obj for scene in bpy.data.scenes for obj in _people(scene) if obj)
    materials = {slot.material for obj in people for slot in obj.material_slots} - {None}
    images = {image for material in materials for image in _images_in(material.node_tree)}
    loose = [each for each in images if each.source in ("FILE", "TILED") and not each.packed_file]
    for image in sorted(loose, key=lambda each: each.name):
        if image.library:
            raise AuthoringError(
                f"Texture '{image.name}' is linked from '{image.library.filepath}'. "
                "Pack it in that file, or make it local."
            )
        if image.source == "FILE" and not file_at(image.filepath).is_file():
            raise AuthoringError(
                f"Texture '{image.filepath}' is missing. "
                "Install its pack, or use File > External Data > Find Missing Files."
            )
    for image in loose:
        try:
            image.pack()
        except RuntimeError as error:
            raise AuthoringError(f"Texture '{image.filepath}' cannot be read.") from error
    return len(loose)
