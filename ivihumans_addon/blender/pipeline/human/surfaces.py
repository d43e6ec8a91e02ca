"""A realistic material: a person's maps, colours and numbers, fed to a shared node group."""

from collections.abc import Callable
from typing import Any

import bpy

from ....core.cast.palettes import mixed
from ....core.cast.shading import TINTS, Shading, Stuff
from ...base.datablocks.states import record
from ...base.materials import new_material
from ...base.nodes import Value
from ...base.stamps import BAKED, SURFACE
from .images import image_of
from .shaders import cloth, eyes, hair, skin
from .shaders.graph import ShaderGraph

_Group = tuple[Callable[[ShaderGraph], Value], dict[str, Any]]
_CLOTHS = (Stuff.CLOTH, Stuff.JERSEY, Stuff.DENIM, Stuff.WOOL, Stuff.KNIT, Stuff.NYLON)
_GROUPS: dict[Stuff, _Group] = {
    Stuff.SKIN: (skin.skin, skin.SKIN),
    Stuff.EYE: (eyes.eye, eyes.EYE),
    Stuff.HAIR: (hair.hair, hair.HAIR),
    Stuff.BROWS: (hair.brows, hair.BROWS),
    **dict.fromkeys((Stuff.CORNEA, Stuff.GLASS), (eyes.clear, eyes.CLEAR)),
    **dict.fromkeys(_CLOTHS, (cloth.cloth, cloth.CLOTH)),
}
# The solid view knows no maps, and would draw these as bars.
_SHOWN_OPACITY = {Stuff.CORNEA: 0.0, Stuff.GLASS: 0.1, Stuff.BROWS: 0.4}


def is_cut_out(shading: Shading) -> bool:
    return bool(shading.colour_map) and (
        shading.cut_out or shading.stuff in (Stuff.HAIR, Stuff.BROWS)
    )


def _group(stuff: Stuff) -> Any:
    make, inputs = _GROUPS.get(stuff, (cloth.solid, cloth.SOLID))
    name = make.__name__.title()
    for tree in bpy.data.node_groups:
        if tree.get(SURFACE) == name and BAKED in tree and not tree.library:
            return tree
    graph = ShaderGraph(f"IViHumans {name}", inputs)
    tree = graph.finish(make(graph))
    tree[SURFACE] = name
    record(tree)
    return tree


def _values(shading: Shading, unit_scale: float) -> dict[str, Any]:
    """By the names of the groups' inputs. No group has them all."""
    return cloth.WEAVES.get(shading.stuff, {}) | {
        "Colour": shading.colour,
        "Roughness": shading.roughness,
        "Map Mean": shading.map_mean,
        "Contrast": shading.contrast,
        "Dye": float(bool(shading.map_mean or not shading.colour_map)),
        "Second Colour": shading.second_colour,
        "Lip Colour": shading.lip_colour,
        "Age": shading.age,
        "Grey": shading.age,
        "Pattern": int(shading.pattern),
        "Pattern Size": shading.pattern_size,
        "Pattern Share": shading.pattern_share,
        "Logo From": shading.erased and (*shading.erased[:2], 0),
        "Logo To": shading.erased and (*shading.erased[2:], 0),
        "Metre": 1 / unit_scale,
    }


def add_map(material: Any, path: Any, is_data: bool = False) -> Any:
    node = material.node_tree.nodes.new("ShaderNodeTexImage")
    node.name = node.label = "Normal Map Image" if is_data else "Colour Map"
    node.image, node.location = image_of(path, is_data), (-560, -20 if is_data else 280)
    return node


def build_surface(shading: Shading, unit_scale: float) -> Any:
    material = new_material("Surface")
    nodes, links = material.node_tree.nodes, material.node_tree.links
    nodes.clear()
    group, output = nodes.new("ShaderNodeGroup"), nodes.new("ShaderNodeOutputMaterial")
    group.name, group.node_tree, group.width = "Surface", _group(shading.stuff), 220
    group.location, output.location = (0, 280), (300, 280)
    links.new(group.outputs[0], output.inputs[0])
    inputs = {socket.name: socket for socket in group.inputs}
    for name, value in _values(shading, unit_scale).items():
        # Each change takes Blender time that grows with the materials in the file.
        if name in inputs and value is not None and value != inputs[name].default_value:
            inputs[name].default_value = (*value, 1) if inputs[name].type == "RGBA" else value
    if shading.tint:
        _follow_instance(inputs["Colour"], *shading.tint, height=640)
        if shading.pattern:
            _follow_instance(inputs["Second Colour"], TINTS[2], 1.0, height=900)
    if "Normal" in inputs:
        normal = nodes.new("ShaderNodeNormalMap" if shading.normal_map else "ShaderNodeNewGeometry")
        normal.location = (-240, -20)
        links.new(normal.outputs["Normal"], inputs["Normal"])
        if shading.normal_map:
            links.new(
                add_map(material, shading.normal_map, True).outputs[0], normal.inputs["Color"]
            )
    if shading.colour_map:
        image = add_map(material, shading.colour_map)
        if "Map" in inputs:
            links.new(image.outputs["Color"], inputs["Map"])
        if is_cut_out(shading) and "Alpha" in inputs:
            links.new(image.outputs["Alpha"], inputs["Alpha"])
    # With textures on, the solid view shows the active image, undyed. With an empty one it
    # shows the colour.
    if shading.colour_map and shading.stuff in (Stuff.BROWS, Stuff.TEETH):
        nodes.active = nodes["Colour Map"]
    else:
        nodes.active = blank = nodes.new("ShaderNodeTexImage")
        blank.label, blank.location, blank.hide = "For the Solid View", (-560, 340), True
    material[SURFACE], material.metallic = group.node_tree[SURFACE], shading.stuff == Stuff.METAL
    material.roughness = max(shading.roughness, 0.5)
    material.diffuse_color = (*_shown_colour(shading), _SHOWN_OPACITY.get(shading.stuff, 1))
    if shading.stuff in (Stuff.CORNEA, Stuff.GLASS):
        material.surface_render_method = "BLENDED"
    material.cycles.emission_sampling = "NONE"
    return material


def _follow_instance(socket: Any, attribute: str, shade: float, height: int) -> None:
    """The socket's own colour stays for whatever lacks the attribute, which then has no alpha."""
    tree = socket.id_data
    kinds = ("ShaderNodeAttribute", "ShaderNodeVectorMath", "ShaderNodeMixRGB")
    tint, shaded, either = nodes = [tree.nodes.new(kind) for kind in kinds]
    for number, node in enumerate(nodes):
        node.location = (200 * number - 600, height)
    tint.attribute_name, tint.attribute_type = attribute, "INSTANCER"
    shaded.operation, shaded.inputs["Scale"].default_value = "SCALE", shade
    either.inputs[1].default_value = socket.default_value
    tree.links.new(tint.outputs["Vector"], shaded.inputs[0])
    tree.links.new(tint.outputs["Alpha"], either.inputs[0])
    tree.links.new(shaded.outputs[0], either.inputs[2])
    tree.links.new(either.outputs[0], socket)


def _shown_colour(shading: Shading) -> tuple[float, float, float]:
    if shading.stuff == Stuff.EYE:
        return mixed(shading.colour, (0.6, 0.58, 0.56), 0.25)
    share = (
        shading.age
        if shading.stuff == Stuff.HAIR
        else bool(shading.pattern) * shading.pattern_share
    )
    return mixed(shading.colour, shading.second_colour or shading.colour, share)
