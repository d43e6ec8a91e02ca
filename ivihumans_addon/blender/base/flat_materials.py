"""Flatten people's materials for what reads no shader: exporters and Workbench.

Each becomes one Principled node, with the dye worked into a map of its own. That is for a worker's
copy of the file alone.
"""

import io
from functools import cache
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.cast.creases import CREASES
from ...core.cast.shading import FLOW, GRAIN, IRIS_RADIUS, IRISES, LUMA, REST, THINNING, ZONES
from ...core.srgb import to_linear, to_srgb
from .relative_paths import file_at
from .stamps import BAKED, SURFACE

_LEVELS = to_linear(np.arange(256) / 255)


def flatten_people(side: int) -> None:
    """Maps get at most `side` pixels across, and twice that for skin."""
    read = cache(_read)
    # Other programs would take some of these for vertex colours.
    for mesh in (m for m in bpy.data.meshes if REST in m.attributes and _is_ours(m)):
        for name in {CREASES, FLOW, GRAIN, REST, THINNING, ZONES}.intersection(
            mesh.attributes.keys()
        ):
            mesh.attributes.remove(mesh.attributes[name])
    for material in [m for m in bpy.data.materials if SURFACE in m and m.users]:
        tree: Any = material.node_tree
        output = tree.get_output_node("ALL")
        if not (output and output.inputs[0].links):
            continue
        surface = output.inputs[0].links[0].from_node
        mark = material.pop(SURFACE)
        kind = mark if surface.type == "GROUP" else "Finish"
        if kind == "Finish" and surface.type != "BSDF_PRINCIPLED":
            continue  # the artist has rebuilt it
        inputs = {socket.name: socket for socket in surface.inputs}
        colour = _colour(inputs) if "Colour" in inputs else np.array(material.diffuse_color[:3])
        shown, cut, normal = (_map_of(inputs.get(name)) for name in ("Map", "Alpha", "Normal"))
        source, size = shown or cut, side * (1 + (kind == "Skin"))
        pixels = source and read(source.node.image, size)
        if pixels is not None:
            alpha = pixels[..., 3 if cut and cut.identifier == "Alpha" else 0]
            colours = _dyed(pixels[..., :3], kind, inputs) if shown else _bytes(colour)
            pixels = np.dstack([np.broadcast_to(colours, (*alpha.shape, 3)), *[alpha] * bool(cut)])
        roughness = inputs["Roughness"].default_value if "Roughness" in inputs else 0.6
        _rebuild(material, colour, roughness, pixels, normal and normal.node.image)


def _is_ours(mesh: Any) -> bool:
    return any(each and BAKED in each for each in mesh.materials)


def _colour(inputs: dict[str, Any]) -> Array:
    """The mean, with any pattern or grey hair."""
    value = {name: socket.default_value for name, socket in inputs.items()}
    share = value["Pattern Share"] if value.get("Pattern") else value.get("Grey", 0)
    first = np.array(value["Colour"][:3])
    return first + share * (np.array(value.get("Second Colour", first)[:3]) - first)


def _map_of(socket: Any) -> Any:
    """The output of the first image upstream."""
    for link in socket.links if socket else ():
        if getattr(link.from_node, "image", None):
            return link.from_socket
        if found := next(filter(None, map(_map_of, link.from_node.inputs)), None):
            return found
    return None


def _read(image: Any, side: int) -> Array | None:
    """(h, w, 4) uint8 from the top. None if it is lost, or of a kind that only Blender reads."""
    from PIL import Image

    packed = image.packed_file
    try:
        with Image.open(
            io.BytesIO(packed.data) if packed else file_at(image.filepath, image)
        ) as file:
            bands = file.convert("RGBA").split()  # apart, or what is clear would turn black
    except OSError:
        return None
    size = min(side, bands[0].width), min(side, bands[0].height)
    return np.dstack([np.asarray(band.resize(size)) for band in bands])


def _bytes(linear: Array) -> Array:
    return np.rint(255 * to_srgb(linear)).astype(np.uint8)


def _dyed(pixels: Array, kind: str, inputs: dict[str, Any]) -> Array:
    """As the node groups dye a map, through a table of its 256 levels."""
    if "Dye" in inputs and inputs["Dye"].default_value < 0.5:
        return pixels
    mean = np.maximum(inputs["Map Mean"].default_value[:3], 1e-4)
    ratios = _LEVELS[:, None] / (mean if kind == "Skin" else mean @ LUMA)
    table = _bytes(_colour(inputs) * ratios ** inputs["Contrast"].default_value)
    if kind == "Skin":
        return table[pixels, np.arange(3)]
    dyed = table[_bytes(_LEVELS[pixels] @ LUMA)]
    height, width = pixels.shape[:2]
    v, u = 1 - (np.arange(height)[:, None] + 0.5) / height, (np.arange(width) + 0.5) / width
    if kind == "Eye":
        white = np.min([np.hypot(u - a, v - b) for a, b in IRISES], 0) > IRIS_RADIUS
        dyed[white] = pixels[white]
    elif "Logo From" in inputs:
        (left, low, _), (right, high, _) = (
            inputs[n].default_value for n in ("Logo From", "Logo To")
        )
        dyed[(left < u) & (u < right) & (low < v) & (v < high)] = _bytes(_colour(inputs))
    return dyed


def _packed(name: str, pixels: Array) -> Any:
    from PIL import Image

    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", compress_level=2)
    image: Any = bpy.data.images.new(name, 1, 1, alpha=pixels.shape[2] == 4)
    image.pack(data=file.getvalue(), data_len=file.tell())
    image.source = "FILE"
    return image


def _rebuild(
    material: Any, colour: Array, roughness: float, pixels: Array | None, normal: Any
) -> None:
    nodes, links = material.node_tree.nodes, material.node_tree.links
    nodes.clear()
    shader = nodes.new("ShaderNodeBsdfPrincipled")
    links.new(shader.outputs[0], nodes.new("ShaderNodeOutputMaterial").inputs[0])
    shader.inputs["Base Color"].default_value = (*colour, 1)
    shader.inputs["Roughness"].default_value = roughness
    shader.inputs["Metallic"].default_value = material.metallic
    shader.inputs["Alpha"].default_value = material.diffuse_color[3]
    material.diffuse_color[:3] = colour
    if normal:
        image, turning = nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeNormalMap")
        image.image = normal
        links.new(image.outputs["Color"], turning.inputs["Color"])
        links.new(turning.outputs[0], shader.inputs["Normal"])
    nodes.active = image = nodes.new("ShaderNodeTexImage")  # which Workbench shows
    if pixels is not None:
        image.image = _packed(material.name, pixels)
        links.new(image.outputs["Color"], shader.inputs["Base Color"])
        shader.inputs["Base Color"].default_value = (1, 1, 1, 1)  # FBX's readers multiply by it
        if pixels.shape[2] == 4:
            links.new(image.outputs["Alpha"], shader.inputs["Alpha"])
            shader.inputs["Alpha"].default_value = 1
