"""New materials, and plain ones for the sets that the add-on builds."""

from typing import Any

import bpy

_MARK = "ivihumans_plain"


def new_material(name: str) -> Any:
    """With a Principled node and an output."""
    material: Any = bpy.data.materials.new(name)
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    return material


def principled_of(material: Any) -> Any:
    """By type, as nodes are named in the user's language."""
    return next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")


def plain_material(name: str, colour: Any) -> Any:
    """Of one linear RGBA colour. It is found again by a mark, as the author may rename it."""
    for material in bpy.data.materials:
        if material.get(_MARK) == f"{name} {colour}":
            return material
    material = new_material(name)
    material[_MARK] = f"{name} {colour}"
    material.diffuse_color, material.roughness = colour, 0.8
    shader = principled_of(material)
    shader.inputs["Base Color"].default_value = colour
    shader.inputs["Roughness"].default_value = 0.8
    return material
