"""The worker that reads a cast's files in a second Blender, so that the open scene is untouched.

For the file of number N it writes N.json, a list of `Finding`s. The Kth of those, if it is a
character, has its collection in N-K.blend and its picture in N-K.png. Given `people`
instead, it renders the Nth of those realistic people to N.png.
"""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from ....core.cast.studio.measuring import width_of
from ....core.motion.rigs.fitting import fit_rig
from ....core.problems import AuthoringError
from ...base.background import carrying_out, progress_of
from ...base.importing import enable_importers
from ...pipeline.agents.authoring import new_agent
from ...pipeline.agents.look_settings import store_look
from ...pipeline.human.building import build_look, look_of
from ...pipeline.rigs.armatures import bone_map, read_rig, stored_map
from ...pipeline.rigs.measures import character_settings
from .folders import nearest_image, stamp_of
from .importing import characters_in_file, open_file, stand_up
from .textures import materials_of, mend_imported, pack_textures, texture_nodes
from .thumbnails import render_thumbnail


class Finding(NamedTuple):
    name: str
    note: str
    stamp: str = ""  # empty to have the file read again next time, changed or not
    likeness: str = ""  # empty for one that is left out
    bones: dict[str, str] | None = None  # by joint, where the file has a corrected map


def main() -> None:
    from ..... import register

    with carrying_out() as order:
        register()
        enable_importers("cycles")
        home, files = Path.cwd(), order.get("files", ())
        _portray(order.get("people", ()), home)
        for number, file in enumerate(files):
            if not (result := home / f"{number}.json").exists():
                progress_of(f"{Path(file).name}, {number + 1} of {len(files)}", number / len(files))
                # If this stays, the next worker goes on from the next file.
                _write(result, [Finding(Path(file).stem, "Blender crashed on reading it.")])
                _write(result, _read(order, file, home / str(number)))
            order["known"] |= {each.likeness: file for each in findings_in(result)}


def _portray(ids: Sequence[int], home: Path) -> None:
    for number, agent_id in enumerate(ids):
        progress_of(f"Person {number + 1} of {len(ids)}", number / len(ids))
        agent = new_agent(bpy.context.scene, "Person", (0, 0, 0), 0.0)
        store_look(agent, {"kind": "REALISTIC"})
        collection = bpy.data.collections.new("Person")
        armature, *_ = build_look("Person", look_of(agent, agent_id), collection, 1.0)
        bpy.context.scene.collection.children.link(collection)
        bpy.context.view_layer.update()
        rig = read_rig(armature, list(collection.objects))
        fit = fit_rig(rig, bone_map(bpy.context.scene, armature, rig), 1.0)
        render_thumbnail(collection, armature, fit, home / f"{number}.png")


def _write(path: Path, findings: list[Finding]) -> None:
    path.write_text(json.dumps(findings), encoding="utf-8")


def findings_in(path: Path) -> list[Finding]:
    return [Finding(*each) for each in json.loads(path.read_bytes())]


def _read(order: dict[str, Any], file: str, stem: Path) -> list[Finding]:
    folder, name, sources = Path(order["folder"]), Path(file).stem, []
    try:
        sources = open_file(folder / file)
        characters = characters_in_file()
    except (AuthoringError, OSError) as error:
        return [Finding(name, str(error), _stamp(order, sources) if sources else "")]
    findings: list[Finding] = []
    for armature, parts in characters.items():
        own = name if len(characters) == 1 else f"{name} {armature.name}"
        target = stem.with_name(f"{stem.name}-{len(findings)}")
        try:
            findings.append(_prepare(order, sources, own, armature, parts, target))
        except AuthoringError as error:
            findings.append(Finding(own, str(error), _stamp(order, sources)))
        except (OSError, RuntimeError) as error:
            findings.append(Finding(own, f"It cannot be read: {str(error).strip()}"))
    return findings


def _stamp(order: dict[str, Any], files: list[Path]) -> str:
    return stamp_of(Path(order["folder"]), files, order["largest_texture"])


def _prepare(
    order: dict[str, Any], files: list[Path], name: str, armature: Any, parts: list[Any], stem: Path
) -> Finding:
    folder, materials = Path(order["folder"]), materials_of(parts)
    file, ending = files[0].relative_to(folder).as_posix(), files[0].suffix.lower()
    fit, note = stand_up(armature, parts)

    def find(wanted: str) -> Path | None:
        image = nearest_image(wanted, file, order["images"])
        return folder / image if image else None

    textures, missing = pack_textures(materials, find, order["largest_texture"])
    for material in materials if ending != ".blend" else ():
        mend_imported(material, ending == ".fbx")
    height, likeness = fit.physique.skeleton.height, _likeness(parts, materials, missing, fit)
    if (twin := order["known"].get(likeness, file)) != file:
        stamp = _stamp(order, [*files, *textures, folder / twin])
        return Finding(name, f"It is the same person as {twin}.", stamp)
    if missing:
        more = f" and {len(missing) - 2} more" if len(missing) > 2 else ""
        note += f" Textures are missing: {', '.join(missing[:2])}{more}."

    settings = character_settings(armature)
    settings.key, settings.height, settings.width = (
        name,
        height / fit.scale,
        width_of(fit) / fit.scale,
    )
    armature.name = f"{name} Armature"
    collection = bpy.data.collections.new(name)
    for obj in (armature, *parts):
        collection.objects.link(obj)
    bpy.data.libraries.write(str(stem.with_suffix(".blend")), {collection})
    render_thumbnail(collection, armature, fit, stem.with_suffix(".png"))
    corrected = stored_map(bpy.context.scene, armature)
    bones = {each.name: each.bone for each in corrected.joints} if corrected else None
    stamp = "" if missing else _stamp(order, [*files, *textures])
    return Finding(name, note.strip(), stamp, likeness, bones)


def _likeness(parts: list[Any], materials: list[Any], missing: list[str], fit: Any) -> str:
    """Makers give one person in several poses, axes and formats, all with the same textures."""
    meshes = [part.data for part in parts if part.type == "MESH"]
    packed = (node.image.packed_file for node in texture_nodes(materials))
    images = sorted({zlib.crc32(each.data) for each in packed if each})
    shaders = [n for each in materials for n in each.node_tree.nodes if n.type == "BSDF_PRINCIPLED"]
    plain = (each.inputs[0] for each in shaders if not each.inputs[0].is_linked)
    colours = sorted(tuple(round(channel, 2) for channel in each.default_value) for each in plain)
    triangles = sum(len(mesh.loop_triangles) for mesh in meshes)
    sizes = round(fit.physique.skeleton.height, 2), round(float(fit.physique.girth), 2)
    return f"{zlib.crc32(repr((triangles, images, missing, colours, sizes)).encode()):08x}"
