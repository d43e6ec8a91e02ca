"""The finishes White, Ghost and Silhouette, as nodes in a material."""

from typing import Any

from ....core.cast.look import Finish
from ...base.stamps import SURFACE
from .shaders.graph import MOST_VEILS

_WHITE, _DARK = (0.82, 0.82, 0.82), (0.015, 0.015, 0.017)
_GHOST_OPACITY = 0.4
_OPACITY_NAMES = ("alpha", "opacity", "alpha map", "opacity map")  # of importers' node groups


def apply_finish(material: Any, shader: Any, finish: Finish, opacity: Any) -> None:
    """Set up a new Principled node. `opacity` is 0, 1, or the socket that cuts the surface out."""
    is_dark, is_ghost = finish == Finish.SILHOUETTE, finish == Finish.GHOST
    inputs, gloss = shader.inputs, 0 if is_dark else 0.6 - 0.55 * 0.8
    shown = 0 if opacity == 0 else _GHOST_OPACITY if is_ghost else 1
    material.diffuse_color = (*(_DARK if is_dark else _WHITE), shown)
    material.roughness, material.specular_intensity, material.metallic = 0.8, gloss, 0
    inputs["Base Color"].default_value = (0, 0, 0, 1) if is_dark else (*_WHITE, 1)
    inputs["Roughness"].default_value, inputs["Specular IOR Level"].default_value = 0.8, gloss
    if is_dark or is_ghost:  # Light of its own makes it flat.
        inputs["Emission Color"].default_value = (*_DARK, 1) if is_dark else (1, 1, 1, 1)
        inputs["Emission Strength"].default_value = 1 if is_dark else 0.25
        material.cycles.emission_sampling = "NONE"
    if not isinstance(opacity, float):
        material[SURFACE] = "Finish"
    if opacity == 0:
        inputs["Alpha"].default_value = 0
    elif is_ghost or opacity != 1:
        _veil(material, shader, is_ghost, opacity)


def _veil(material: Any, shader: Any, is_ghost: bool, opacity: Any) -> None:
    nodes, links = material.node_tree.nodes, material.node_tree.links

    def node(kind: str, left: int, up: int, *sources: Any, **settings: Any) -> Any:
        made = nodes.new(f"ShaderNode{kind}")
        made.location = (shader.location.x - left, shader.location.y + up)
        for name, value in settings.items():
            setattr(made, name, value)
        for source, socket in zip(sources, made.inputs, strict=False):
            links.new(source, socket)
        return made

    if is_ghost:  # Only front faces count, so that a ghost is one veil and not two.
        front = node("MapRange", 230, -100, node("NewGeometry", 430, -100).outputs["Backfacing"])
        front.inputs["To Min"].default_value = _GHOST_OPACITY
        front.inputs["To Max"].default_value = 0
        cut, opacity = opacity, front.outputs["Result"]
        if cut != 1:
            opacity = node("Math", 230, 100, opacity, cut, operation="MULTIPLY").outputs[0]
        material.surface_render_method = "BLENDED"
        material.use_transparency_overlap, material.use_backface_culling = False, True
    depth = node("LightPath", 630, -400).outputs["Transparent Depth"]
    deep = node("Math", 430, -400, depth, operation="GREATER_THAN")
    deep.inputs[1].default_value = MOST_VEILS - 0.5
    either = node("Math", 230, -400, deep.outputs[0], opacity, operation="MAXIMUM")
    links.new(either.outputs[0], shader.inputs["Alpha"])


def opacity_of(material: Any) -> Any:
    """Of an artist's material: the socket that cuts it out, 0.0 if it is clear, or else 1.0."""
    tree = material and material.node_tree
    output = tree and (tree.get_output_node("CYCLES") or tree.get_output_node("EEVEE"))
    return _opacity(output.inputs[0]) if output else 1.0


def _opacity(surface: Any) -> Any:
    if not surface.links:
        return 1.0
    node = surface.links[0].from_node
    if node.type in ("BSDF_TRANSPARENT", "BSDF_GLASS", "BSDF_REFRACTION"):
        return 0.0
    for socket in node.inputs:
        if socket.type == "VALUE" and socket.name.lower() in _OPACITY_NAMES and socket.links:
            return socket.links[0].from_socket
    if node.type == "BSDF_PRINCIPLED":
        alpha, glass = (
            node.inputs[name].default_value for name in ("Alpha", "Transmission Weight")
        )
        return float(alpha >= 0.5 and glass <= 0.5)
    inner = [_opacity(each) for each in node.inputs if each.type == "SHADER"]
    if node.type == "MIX_SHADER" and inner[0] == 0 and inner[1] != 0:
        share = node.inputs[0]
        return share.links[0].from_socket if share.links else float(share.default_value >= 0.5)
    cut = next((each for each in inner if not isinstance(each, float)), None)
    return cut or max(inner, default=1.0)
