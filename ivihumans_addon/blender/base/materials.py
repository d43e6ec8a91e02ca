"""Plain materials for the sets that the add-on builds."""

from typing import Any

import bpy

_MARK = "ivihumans_plain"


def plain_material(name: str, colour: Any) -> Any:
    """Of one linear RGBA colour. It is found again by a mark, as the author may rename it."""
    for material in bpy.data.materials:
        if material.get(_MARK) == f"{name} {colour}":
            return material
    material: Any = bpy.data.materials.new(name)
    material[_MARK] = f"{name} {colour}"
    material.diffuse_color, material.roughness = colour, 0.8
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = colour
    shader.inputs["Roughness"].default_value = 0.8
    return material
