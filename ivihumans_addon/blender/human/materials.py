"""Plain materials, shared by all who wear one colour. The display colour serves Workbench."""

from typing import Any

import bpy

from ...core.body.figure.look import Finish, Look
from ...core.body.figure.palettes import Colour, Paint

_STUFFS = {
    Paint.SKIN: ("Skin", 0.55),
    Paint.LIPS: ("Lips", 0.45),
    Paint.MOUTH: ("Mouth", 0.8),
    Paint.TONGUE: ("Mouth", 0.8),
    Paint.WHITE: ("Gloss", 0.2),
    Paint.IRIS: ("Gloss", 0.2),
    Paint.DARK: ("Gloss", 0.2),
    Paint.HAIR: ("Hair", 0.58),
    Paint.BROWS: ("Hair", 0.58),
    Paint.SHOES: ("Leather", 0.5),
    Paint.LEATHER: ("Leather", 0.5),
}
_CLOTH = ("Cloth", 0.9)
_GHOST_OPACITY = 0.4


def material_for(look: Look, paint: Paint, mark: str) -> bpy.types.Material:
    """`mark` is the custom property that says who will remove it; an author's own is never used."""
    if look.finish == Finish.COLOUR:
        (stuff, roughness), colour = _STUFFS.get(paint, _CLOTH), look.colours[paint]
        stuff += " " + bytes(round(255 * channel**0.4545) for channel in colour).hex()
    else:
        stuff, roughness, colour = look.finish.name.title(), 0.8, (0.85, 0.85, 0.85)
    name = f"IViHumans {stuff}"
    found = bpy.data.materials.get((name, None))  # pyright: ignore[reportArgumentType]
    if found and found.get(mark):
        return found
    material = _new(name, colour, roughness, _GHOST_OPACITY if look.finish == Finish.GHOST else 1)
    material[mark] = True
    return material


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
    links.new(front.outputs["Result"], shader.inputs["Alpha"])
    shader.inputs["Emission Color"].default_value = (1, 1, 1, 1)
    shader.inputs["Emission Strength"].default_value = 0.25
    material.cycles.emission_sampling = "NONE"
    material.surface_render_method = "BLENDED"
    material.use_transparency_overlap = False
    material.use_backface_culling = True
