"""Visual values from a colour, or from an object's materials."""

import colorsys
import re
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.problems import AuthoringError
from ....core.srgb import from_hex, to_linear, to_srgb

_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
_REFLECTED = 40.0  # the luminance of a white surface that does not glow, of 100
_NAMED = {
    "black": "#000000",
    "grey": "#808080",
    "gray": "#808080",
    "white": "#ffffff",
    "red": "#ff0000",
    "orange": "#ff8000",
    "yellow": "#ffff00",
    "green": "#00c000",
    "cyan": "#00ffff",
    "blue": "#0000ff",
    "purple": "#8000ff",
    "pink": "#ff80c0",
    "brown": "#804000",
}


def parse_colour(colour: Any) -> Array:
    """Linear RGB from a name, from "#rrggbb", or from three or four numbers as Blender has them."""
    if isinstance(colour, str):
        code = _NAMED.get(colour.strip().casefold(), colour.strip())
        if re.fullmatch("#[0-9a-fA-F]{6}", code):
            return from_hex(code[1:])
    else:
        try:
            parts = np.array(colour, np.float64)
        except (TypeError, ValueError):
            parts = np.empty(0)
        if parts.shape in ((3,), (4,)) and ((parts >= 0) & (parts <= 1)).all():
            return parts[:3]
    raise AuthoringError(
        f'A colour is (red, green, blue) from 0 to 1, "#rrggbb" or a name such as "red", '
        f"not {colour!r}."
    )


def visual_values(colour: Array, glow: float = 0.0) -> dict[str, float]:
    """Hue in degrees, and the rest from 0 to 100. `glow` is the luminance that it emits."""
    colour = np.clip(colour, 0, 1)
    hue, saturation, brightness = colorsys.rgb_to_hsv(*to_srgb(colour))
    luminance = min(_REFLECTED * float(colour @ _LUMINANCE) + 100 * glow / (1 + glow), 100.0)
    values = (360 * hue, 100 * saturation, 100 * brightness, luminance)
    names = ("hue", "saturation", "brightness", "luminance")
    return {name: float(round(value)) for name, value in zip(names, values, strict=True)}


def material_values(obj: bpy.types.Object) -> dict[str, float]:
    """Of the mean colour, by area, of an object and its children. Empty with no materials."""
    total, area = np.zeros((2, 3)), 0.0
    for part in _family(obj):
        for weight, colour, emitted in _surfaces(part):
            total += weight * np.array([colour, emitted])
            area += weight
    if not area > 0:
        return {}
    colour, emitted = total / area
    # Where it glows, that is the colour that shows.
    shown = (colour + emitted) / max((colour + emitted).max(), 1.0)
    return visual_values(shown, float(emitted @ _LUMINANCE))


def _family(obj: Any) -> list[Any]:
    instanced = obj.instance_collection.all_objects if obj.instance_collection else ()
    return [part for part in (obj, *obj.children_recursive, *instanced) if not part.hide_render]


def _surfaces(obj: Any) -> Iterator[tuple[float, Array, Array]]:
    """The area, the colour and the emitted light of each material."""
    mesh = obj.data if obj.type == "MESH" and obj.data.polygons else None
    areas, slots, places = np.ones(1), np.zeros(1, np.int32), None
    if mesh:
        count = len(mesh.polygons)
        areas, slots = np.empty(count, np.float32), np.empty(count, np.int32)
        mesh.polygons.foreach_get("area", areas)
        mesh.polygons.foreach_get("material_index", slots)
        areas = areas * abs(obj.matrix_world.median_scale) ** 2
        places = _face_uvs(mesh)
    for index, slot in enumerate(obj.material_slots):
        faces = slots == index
        if slot.material and areas[faces].sum() > 0:
            where = None if places is None else places[faces]
            yield float(areas[faces].sum()), *_appearance(slot.material, where, areas[faces])


def _face_uvs(mesh: Any) -> Array | None:
    if not mesh.uv_layers.active or len(mesh.uv_layers.active.uv) != len(mesh.loops):
        return None
    corners, starts = (
        np.empty((len(mesh.loops), 2), np.float32),
        np.empty(len(mesh.polygons), np.int32),
    )
    mesh.uv_layers.active.uv.foreach_get("vector", corners.ravel())
    mesh.polygons.foreach_get("loop_start", starts)
    return np.add.reduceat(corners, starts) / np.diff([*starts, len(corners)])[:, None]


def _appearance(material: Any, places: Array | None, areas: Array) -> tuple[Array, Array]:
    fallback, dark = np.array(material.diffuse_color[:3]), np.zeros(3)
    output = material.node_tree and material.node_tree.get_output_node("ALL")
    shader = _upstream(output, lambda node: {"Base Color", "Color"} & set(node.inputs.keys()))
    if not shader:
        return fallback, dark

    def colour_at(name: str) -> Array:
        socket = shader.inputs[name]
        if not socket.is_linked:
            return np.array(socket.default_value[:3])
        source = _upstream(
            socket.links[0].from_node, lambda node: node.type in ("TEX_IMAGE", "RGB")
        )
        if source and source.type == "RGB":
            return np.array(source.outputs[0].default_value[:3])
        if source and source.image and all(source.image.size):
            return _image_colour(source.image, places, areas)
        return fallback

    if shader.type == "EMISSION":
        return dark, colour_at("Color") * shader.inputs["Strength"].default_value
    if shader.type != "BSDF_PRINCIPLED":
        return colour_at("Color") if "Color" in shader.inputs else fallback, dark
    strength = shader.inputs["Emission Strength"].default_value
    return colour_at("Base Color"), colour_at("Emission Color") * strength


def _upstream(start: Any, wanted: Any) -> Any:
    """The nearest node that is wanted, from this one back along its links."""
    nodes = [start] if start else []
    for node in nodes:
        if wanted(node):
            return node
        linked = [link.from_node for socket in node.inputs for link in socket.links]
        nodes += [other for other in linked if other not in nodes]
    return None


def _image_colour(image: Any, places: Array | None, areas: Array) -> Array:
    """Under the faces' middles, as kits keep many colours in one image."""
    width, height = image.size
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    if places is None or len(places) < 6:  # too few faces to sample a picture
        samples, weights = pixels[::8, ::8].reshape(-1, image.channels), None
    else:
        columns, rows = (np.nan_to_num(places) % 1.0 * (width, height)).astype(int).T
        samples, weights = pixels[rows % height, columns % width], areas
    samples = samples[:, :3] if image.channels >= 3 else samples[:, [0, 0, 0]]
    return np.average(samples if image.is_float else to_linear(samples), axis=0, weights=weights)
