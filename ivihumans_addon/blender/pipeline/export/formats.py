"""The formats, and the settings that Blender's exporter needs for each."""

import base64
import hashlib
import json
import struct
from pathlib import Path
from typing import Any

import bpy

from ....core.problems import AuthoringError

# The first ending of each is the usual one.
ENDINGS = {"FBX": (".fbx",), "GLTF": (".glb", ".gltf"), "USD": (".usdc", ".usd", ".usda", ".usdz")}
TEXTURES = "textures"  # the folder beside a USD file


def format_of(path: Path) -> str:
    for name, endings in ENDINGS.items():
        if path.suffix.lower() in endings:
            return name
    known = ", ".join(ending for endings in ENDINGS.values() for ending in endings)
    raise AuthoringError(f"'{path.name}' names no format to export. End it with one of {known}.")


def write(path: Path) -> None:
    """All of the current scene. Skins are bound as they are at the current frame."""
    path.parent.mkdir()
    # The exporters add an ending to a name whose own is in capitals.
    plain = path.with_suffix(path.suffix.lower())
    try:
        {"FBX": _write_fbx, "GLTF": _write_gltf, "USD": _write_usd}[format_of(path)](plain)
    except RuntimeError as error:
        reason = str(error).strip().removeprefix("Error: ")
        raise AuthoringError(f"Blender's exporter failed: {reason}") from error
    plain.rename(path)


def _enable(add_on: str) -> None:
    import addon_utils

    if not addon_utils.check(add_on)[1]:
        addon_utils.enable(add_on, default_set=True)


def _write_fbx(path: Path) -> None:
    _enable("io_scene_fbx")
    _gather_textures(Path(TEXTURES).absolute())
    scene = bpy.context.scene
    # Of several armatures at the top level, Blender's importer leaves some without their skins.
    if len(rigs := [obj for obj in scene.objects if obj.type == "ARMATURE"]) > 1:
        scene.collection.objects.link(people := bpy.data.objects.new("People", None))
        for rig in rigs:
            rig.parent = people
        bpy.context.view_layer.update()
    bpy.ops.export_scene.fbx(
        filepath=str(path),
        add_leaf_bones=False,
        use_mesh_modifiers=False,
        mesh_smooth_type="FACE",
        bake_anim_simplify_factor=0,  # Or feet slide.
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
        path_mode="COPY",
        embed_textures=True,
    )


def _write_gltf(path: Path) -> None:
    _enable("io_scene_gltf2")
    bpy.ops.export_scene.gltf(
        filepath=str(binary := path.with_suffix(".glb")),
        export_format="GLB",
        use_active_scene=True,
        export_cameras=True,
        export_lights=True,
        export_all_influences=True,
        export_current_frame=True,
        export_animation_mode="SCENE",
        export_anim_scene_split_object=False,
    )
    if path != binary:
        path.write_text(_as_text(binary.read_bytes()), encoding="utf-8")


def _as_text(glb: bytes) -> str:
    """One .gltf with its data inside. Blender's own would replace files beside it."""
    (length,) = struct.unpack_from("<I", glb, 12)
    document, data = json.loads(glb[20 : 20 + length]), glb[28 + length :]
    encoded = base64.b64encode(data).decode()
    document["buffers"][0]["uri"] = f"data:application/octet-stream;base64,{encoded}"
    return json.dumps(document)


def _write_usd(path: Path) -> None:
    packed = path.suffix == ".usdz"
    _gather_textures(Path(TEXTURES).absolute() if packed else path.with_name(TEXTURES))
    textures: dict[str, Any] = {"export_textures_mode": "NEW" if packed else "KEEP"}
    if bpy.app.version < (4, 3):
        textures = {"export_textures": packed}
    bpy.ops.wm.usd_export(
        filepath=str(path),
        export_animation=True,
        convert_world_material=False,
        export_custom_properties=False,
        **textures,
    )


def _gather_textures(folder: Path) -> None:
    """Give each image of the scene's materials a file there, named by its content."""
    slots = (slot for obj in bpy.context.scene.objects for slot in obj.material_slots)
    trees = {slot.material.node_tree for slot in slots if slot.material}
    nodes = [node for tree in trees for node in _nodes_in(tree) if getattr(node, "image", None)]
    for image in {node.image for node in nodes}:
        source = Path(bpy.path.abspath(image.filepath, library=image.library))
        if image.source != "FILE" or not (image.packed_file or source.is_file()):
            continue
        data = image.packed_file.data if image.packed_file else source.read_bytes()
        name = f"{bpy.path.clean_name(Path(image.name).stem)}-{hashlib.sha1(data).hexdigest()[:8]}"
        file = folder / f"{name}{source.suffix or '.' + image.file_format.lower()}"
        folder.mkdir(exist_ok=True)
        file.write_bytes(data)
        copy: Any = bpy.data.images.load(str(file))
        copy.colorspace_settings.name = image.colorspace_settings.name
        copy.alpha_mode = image.alpha_mode
        for node in nodes:
            if node.image == image:
                node.image = copy


def _nodes_in(tree: Any) -> list[Any]:
    nodes = list(tree.nodes) if tree else []
    groups = (node.node_tree for node in nodes if node.type == "GROUP")
    return nodes + [node for group in groups for node in _nodes_in(group)]
