"""Plain materials, shared by all who wear one colour. The display colour serves Workbench."""

from typing import Any

import bpy

from ....core.cast.generated.provider import STUFFS
from ....core.cast.look import Finish
from ....core.cast.palettes import Colour
from ....core.cast.shading import Shading, Stuff
from ...base.datablocks.states import AS_MADE, record, state_of
from ...base.stamps import BAKED

_NAMES = {Stuff.EYE: "Gloss"}
_GHOST_OPACITY = 0.4


def _word(stuff: Stuff) -> str:
    return _NAMES.get(stuff, stuff.name.title())


def material_for(shading: Shading, finish: Finish) -> bpy.types.Material:
    if finish == Finish.COLOUR:
        roughness, colour = shading.roughness, shading.colour
        stuff = f"{_word(shading.stuff)} {_code(colour)}"
    else:
        stuff, roughness, colour = finish.name.title(), 0.8, (0.82, 0.82, 0.82)
    name = f"IViHumans {stuff}"
    while found := bpy.data.materials.get((name, None)):  # pyright: ignore[reportArgumentType]
        if found.get(BAKED):
            return found
        name += "+"  # the author has made that one their own
    material = _new(name, colour, roughness, _GHOST_OPACITY if finish == Finish.GHOST else 1)
    material[BAKED] = True
    record(material)
    return material


def record_older_materials() -> None:
    """Work out from their names how those were made that date from before this was recorded."""
    roughnesses = {_word(stuff): roughness for stuff, roughness in STUFFS.values()}
    for material in [m for m in bpy.data.materials if BAKED in m and AS_MADE not in m]:
        if material.library:
            continue
        _, stuff, code, *_ = *material.name.rstrip("+").split(" "), "", ""
        colour: Any = material.diffuse_color[:3]
        is_named = _code(colour) == code or colour[0] == colour[1] == colour[2]
        opacity = _GHOST_OPACITY if stuff == "Ghost" else 1
        model = _new(
            "Model", colour if is_named else (0, 0, 0), roughnesses.get(stuff, 0.8), opacity
        )
        record(material, state_of(model) | {"name": material.name})
        bpy.data.materials.remove(model)


def _code(colour: Colour) -> str:
    return bytes(min(round(255 * channel**0.4545), 255) for channel in colour).hex()


def _new(name: str, colour: Colour, roughness: float, opacity: float) -> bpy.types.Material:
    material: Any = bpy.data.materials.new(name)
    material.diffuse_color = (*colour, opacity)
    material.roughness = max(roughness, 0.35)
    material.specular_intensity = 0.6 - 0.55 * roughness
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    # Nodes are named in the user's language.
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = (*colour, 1)
    shader.inputs["Roughness"].default_value = roughness
    shader.inputs["Specular IOR Level"].default_value = 0.6 - 0.55 * roughness
    if opacity < 1:
        _make_translucent(material, shader, opacity)
    return material


def _make_translucent(material: Any, shader: Any, opacity: float) -> None:
    """Only front faces count, so that a ghost is one veil and not two."""
    nodes, links = material.node_tree.nodes, material.node_tree.links
    geometry, front = nodes.new("ShaderNodeNewGeometry"), nodes.new("ShaderNodeMapRange")
    geometry.location, front.location = (-420, 200), (-220, 200)
    front.inputs["To Min"].default_value, front.inputs["To Max"].default_value = opacity, 0
    links.new(geometry.outputs["Backfacing"], front.inputs["Value"])
    # Past eight veils Cycles gives up and draws black, so the seventh is made solid.
    path, deep, either = (nodes.new(f"ShaderNode{kind}") for kind in ("LightPath", "Math", "Math"))
    path.location, deep.location, either.location = (-620, -100), (-420, -100), (-220, -100)
    deep.operation, either.operation = "GREATER_THAN", "MAXIMUM"
    deep.inputs[1].default_value = 5.5
    links.new(path.outputs["Transparent Depth"], deep.inputs[0])
    links.new(deep.outputs[0], either.inputs[0])
    links.new(front.outputs["Result"], either.inputs[1])
    links.new(either.outputs[0], shader.inputs["Alpha"])
    shader.inputs["Emission Color"].default_value = (1, 1, 1, 1)
    shader.inputs["Emission Strength"].default_value = 0.25
    material.cycles.emission_sampling = "NONE"
    material.surface_render_method = "BLENDED"
    material.use_transparency_overlap = False
    material.use_backface_culling = True
