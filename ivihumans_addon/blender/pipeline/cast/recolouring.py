"""Let the copies of a character wear other colours. The author's own materials stay as they are.

All copies share one more material for each of the character's that has clothes in it. That reads
the colours from the object, or from the instance.
"""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.cast.shading import TINTS
from ....core.cast.studio.drawing import tints_of
from ....core.cast.studio.garments import DARKEST, LUMA, Patch, find_garments
from ....core.motion.rigs.fitting import Fit
from ....core.srgb import to_linear
from ....core.world.scenery import transformed
from ...base.datablocks.replacing import record_image
from ...base.datablocks.states import record
from ...base.stamps import BAKED
from ..agents.look_settings import look_settings
from ..agents.roster import Member
from ..human.materials import derived
from ..human.shaders.graph import WHITE, ShaderGraph
from ..rigs.armatures import is_skinned_to, unconstrained_matrix
from ..rigs.settings import bake_settings

_RECOLOURS = "ivihumans_recolours"  # on a material: the author's that it stands for
_GROUP = "IViHumans Recolour"
_MOST_PIXELS = 1024  # along a mask's side


def tints_for(members: Sequence[Member]) -> Array:
    """(n, 2, 3) the colours of the top and the bottom, for people of one agent or crowd."""
    source = members[0].source
    ids = np.array([member.agent.id for member in members], np.int64)
    tints = tints_of(ids, look_settings(source).seed, bake_settings(source).recoloured)
    return tints * np.array([member.varied for member in members])[:, None, None]


def recolourable(character: Any, parts: list[Any], fit: Fit) -> dict[Any, Any]:
    """For each of a character's materials that has clothes in it, one that takes `TINTS`."""
    patches = _patches(character, parts, fit)
    if not patches:
        return {}
    masks, luminances = find_garments(fit, list(patches.values()))
    found = {own: mask for own, mask in zip(patches, masks, strict=True) if mask is not None}
    return {own: _dyeable(own, mask, luminances) for own, mask in found.items()}


def recolour(parts: list[Any], materials: dict[Any, Any], tints: Array) -> None:
    """Through the objects' own slots, so that the copies still share their meshes."""
    for part in parts:
        for slot in (each for each in part.material_slots if each.material in materials):
            material = materials[slot.material]
            slot.link = "OBJECT"
            slot.material = material
            part[TINTS[0]], part[TINTS[1]] = tints.tolist()


def undo_recolouring() -> bool:
    """Give every copy in the file the author's materials again. Returns whether any had others."""
    used = [each for each in bpy.data.materials if each.users and each.get(_RECOLOURS)]
    for material in used:
        material.user_remap(material[_RECOLOURS])
    return bool(used)


def _base_colour(material: Any) -> Any:
    """The socket, if the material has one Principled BSDF."""
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    shaders = [node for node in nodes if node.type == "BSDF_PRINCIPLED"]
    return shaders[0].inputs["Base Color"] if len(shaders) == 1 else None


def _texture_of(socket: Any) -> Any:
    """The nearest Image Texture node that feeds a socket."""
    nodes = [link.from_node for link in socket.links]
    for node in nodes:
        if node.type == "TEX_IMAGE":
            return node
        feeding = (link.from_node for each in node.inputs for link in each.links if link.is_valid)
        nodes += [each for each in feeding if each not in nodes]
    return None


def _colours(socket: Any) -> Array | None:
    """(h, w, 3) linear. None where it takes a render to tell, or the image is missing."""
    if not socket.is_linked:
        return np.array([[socket.default_value[:3]]], np.float32)
    image = getattr(_texture_of(socket), "image", None)
    if not image or image.source == "TILED" or not all(image.size) or image.channels < 3:
        return None
    width, height = image.size
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    step = -(-max(width, height) // _MOST_PIXELS)
    pixels = pixels[step // 2 :: step, step // 2 :: step, :3].clip(0, None)
    return pixels if image.is_float else to_linear(pixels)


def _uvs(mesh: Any, socket: Any) -> Array:
    """(corners, 2) as the socket's texture is given them."""
    texture, name, scale, shift = _texture_of(socket), "", np.ones(2), np.zeros(2)
    links = texture.inputs[0].links if texture else ()
    if links and (node := links[0].from_node).type == "MAPPING":
        scale, shift = (np.array(node.inputs[n].default_value[:2]) for n in ("Scale", "Location"))
        links = node.inputs[0].links
    if links:
        name = getattr(links[0].from_node, "uv_map", "")
    uvs = np.zeros((len(mesh.loops), 2), np.float32)
    rendered = next((each for each in mesh.uv_layers if each.active_render), None)
    if layer := mesh.uv_layers.get(name, rendered):
        layer.uv.foreach_get("vector", uvs.ravel())
    return np.nan_to_num(uvs * scale + shift)


def _patches(character: Any, parts: list[Any], fit: Fit) -> dict[Any, Patch]:
    found, inside = defaultdict(list), np.linalg.pinv(unconstrained_matrix(character))
    for part in (p for p in parts if p.type == "MESH" and is_skinned_to(p, character)):
        mesh, triangles = part.data, part.data.loop_triangles
        points = np.empty((len(mesh.vertices), 3), np.float32)
        mesh.vertices.foreach_get("co", points.ravel())
        points = fit.in_body(transformed(points, inside @ unconstrained_matrix(part)))
        vertices, loops = np.empty((2, len(triangles), 3), np.int32)
        slots = np.empty(len(triangles), np.int32)
        for name, values in (("vertices", vertices), ("loops", loops), ("material_index", slots)):
            triangles.foreach_get(name, values.ravel())
        for number, slot in enumerate(part.material_slots):
            if (socket := _base_colour(slot.material)) and (own := slots == number).any():
                found[slot.material].append((points[vertices[own]], _uvs(mesh, socket)[loops[own]]))
    patches = {}
    for material, pieces in found.items():
        if (colours := _colours(_base_colour(material))) is not None:
            corners, uvs = map(np.concatenate, zip(*pieces, strict=True))
            patches[material] = Patch(corners, uvs, colours)
    return patches


def _dyeable(own: Any, mask: Array, luminances: tuple[float, float]) -> Any:
    def change(material: Any) -> None:
        tree, socket = material.node_tree, _base_colour(material)
        active, texture = tree.nodes.active, _texture_of(socket)
        dye = tree.nodes.new("ShaderNodeGroup")
        left = socket.node.location.x - 200
        dye.node_tree, dye.location = _group(), (left, 700)
        colour, shade, where, *levels = dye.inputs
        colour.default_value = shade.default_value = socket.default_value
        where.default_value = (*mask[0, 0], 0, 1)
        for level, luminance in zip(levels, luminances, strict=True):
            level.default_value = luminance
        if texture:
            masking = tree.nodes.new("ShaderNodeTexImage")
            masking.image, masking.location = _image(own.name, mask), (left - 300, 700)
            tree.links.new(socket.links[0].from_socket, colour)
            tree.links.new(texture.outputs["Color"], shade)
            tree.links.new(masking.outputs["Color"], where)
            for link in texture.inputs[0].links:
                tree.links.new(link.from_socket, masking.inputs[0])
        tree.links.new(dye.outputs[0], socket)
        tree.nodes.active = texture or active  # Workbench shows the active texture.
        material[_RECOLOURS] = own

    facts = zlib.crc32(np.rint(mask * 8).astype(np.uint8).tobytes()), luminances
    return derived(own, "Varied", facts, change)


def _image(name: str, mask: Array) -> Any:
    height, width, _ = mask.shape
    image: Any = bpy.data.images.new(f".Clothes of {name}", width, height, is_data=True)
    image.pixels.foreach_set(np.dstack([mask, np.full_like(mask, (0, 1))]).ravel())
    record_image(image)
    return image


def _group() -> Any:
    """A garment keeps its folds and weave: tint × luminance / the garment's usual luminance."""  # noqa: RUF002
    if (found := bpy.data.node_groups.get(_GROUP)) and found.get(BAKED):
        return found
    levels = {"Top Luminance": 1.0, "Bottom Luminance": 1.0}
    graph = ShaderGraph(_GROUP, {"Colour": WHITE, "Map": WHITE, "Mask": WHITE} | levels)
    colour, light = graph["Colour"], graph.dot(graph["Map"], LUMA) + DARKEST
    for name, level, share in zip(TINTS, levels, graph["Mask"], strict=False):
        tint = graph.node("ShaderNodeAttribute", attribute_name=name, attribute_type="INSTANCER")[0]
        dyed = tint * (light / graph[level]).at_most(1.8)
        colour = graph.mix(share * (graph.dot(tint, LUMA) > 0), colour, dyed)
    tree = graph.finish(colour)
    record(tree)
    return tree
