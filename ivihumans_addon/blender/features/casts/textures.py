"""In the worker: find a character's textures and pack them, and mend what importers get wrong."""

from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path, PureWindowsPath
from typing import Any

import bpy
from PIL import Image, UnidentifiedImageError

_COMPRESSED = ("PNG", "JPEG", "WEBP")
_EIGHT_BITS = ("RGB", "RGBA", "L", "LA", "P")


def materials_of(parts: list[Any]) -> list[Any]:
    used = (slot.material for part in parts for slot in part.material_slots)
    return [each for each in dict.fromkeys(used) if each and each.node_tree]


def texture_nodes(materials: list[Any]) -> list[Any]:
    def inside(tree: Any) -> Iterator[Any]:
        for node in tree.nodes:
            if node.type == "TEX_IMAGE" and node.image:
                yield node
            elif node.type == "GROUP" and node.node_tree:
                yield from inside(node.node_tree)

    return list(dict.fromkeys(node for each in materials for node in inside(each.node_tree)))


def pack_textures(
    materials: list[Any], find: Callable[[str], Path | None], largest: int
) -> tuple[list[Path], list[str]]:
    """Returns the files that were packed, and the names of those that are missing."""
    nodes, files, missing = texture_nodes(materials), [], {}
    for image in dict.fromkeys(node.image for node in nodes):
        name = PureWindowsPath(image.filepath.rpartition("/")[2]).name or image.name
        if image.source == "GENERATED":
            continue
        if image.packed_file and image.source == "FILE":
            _pack(image, name, image.packed_file.data, largest)
        elif image.source == "TILED":
            image.pack()
        elif path := _file_of(image, find):
            files.append(path)
            _pack(image, path.name, path.read_bytes(), largest)
        else:
            missing[image] = name
    for node in [each for each in nodes if each.image in missing]:
        _take_out(node)  # or it would render magenta
    return files, sorted(set(missing.values()))


def _take_out(node: Any) -> None:
    for link in list(node.outputs[0].links):
        if link.to_node.type == "NORMAL_MAP":
            link.to_socket.default_value = (0.5, 0.5, 1, 1)
        elif link.to_socket.name == "Base Color":
            link.to_socket.default_value = (0.4, 0.4, 0.4, 1)
    node.id_data.nodes.remove(node)


def _file_of(image: Any, find: Callable[[str], Path | None]) -> Path | None:
    path = Path(bpy.path.abspath(image.filepath, library=image.library))
    return path if path.is_file() else find(image.filepath)


def _pack(image: Any, name: str, data: bytes, largest: int) -> None:
    data, ending = _lightened(data, largest)
    image.source = "FILE"
    image.pack(data=data, data_len=len(data))
    image.filepath_raw = f"//textures/{Path(name).stem + ending if ending else name}"
    image.buffers_free()


def _lightened(data: bytes, largest: int) -> tuple[bytes, str]:
    """Scaled down and compressed, with its new ending; or as it is, with none."""
    try:
        picture = Image.open(BytesIO(data))
    except UnidentifiedImageError:  # such as OpenEXR
        return data, ""
    fits = max(picture.size) <= largest
    if picture.mode not in _EIGHT_BITS or (fits and picture.format in _COMPRESSED):
        return data, ""
    picture = picture.convert("RGBA")
    # Band by band, or the colours under clear pixels would be lost.
    bands = picture.split()
    for band in bands:
        band.thumbnail((largest, largest), Image.Resampling.LANCZOS)
    output = BytesIO()
    if bands[3].getextrema() == (255, 255):
        Image.merge("RGB", bands[:3]).save(output, "JPEG", quality=93, subsampling=0)
        return output.getvalue(), ".jpg"
    Image.merge("RGBA", bands).save(output, "PNG", compress_level=3)
    return output.getvalue(), ".png"


def mend_imported(material: Any, is_fbx: bool) -> None:
    tree = material.node_tree
    shaders = [node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"]
    if not shaders:
        _light(tree)
    for shader in shaders if is_fbx else ():
        # The importer takes FBX's reflection factor, which is 1 unless it is set, for metal.
        shader.inputs["Metallic"].default_value = 0
        for link in shader.inputs["Alpha"].links:
            if link.from_node.type == "TEX_IMAGE" and link.from_node.image.depth == 32:
                tree.links.new(link.from_node.outputs["Alpha"], shader.inputs["Alpha"])


def _light(tree: Any) -> None:
    """An unlit material, as VRM's are, would glow and take no shade in a lit set."""
    glow = next((node for node in tree.nodes if node.type == "EMISSION"), None)
    if glow is None:
        return
    shader = tree.nodes.new("ShaderNodeBsdfPrincipled")
    shader.location, shader.inputs["Roughness"].default_value = glow.location, 0.8
    shader.inputs["Base Color"].default_value = glow.inputs[0].default_value
    for link in glow.inputs[0].links:
        tree.links.new(link.from_socket, shader.inputs["Base Color"])
    # The importer mixes the glow with a clear shader, so that only the camera sees it.
    for mix in [link.to_node for link in glow.outputs[0].links]:
        for link in mix.outputs[0].links if mix.type == "MIX_SHADER" else glow.outputs[0].links:
            tree.links.new(shader.outputs[0], link.to_socket)
    tree.nodes.remove(glow)
