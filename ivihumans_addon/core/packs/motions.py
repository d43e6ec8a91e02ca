"""Packs of captured motion: where their makers offer them, and what in a zip is motion."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from .archive import Archive
from .pack import Contents, Kind, Pack

_MOTIONS = (".bvh", ".fbx", ".glb", ".gltf")
_DATA = (*_MOTIONS, ".bin", ".txt", ".md")


def _accad(file: str, title: str, size: int) -> Pack:
    hosts = ("accad.osu.edu", "accad.ohio-state.edu")
    addresses = tuple(f"https://{host}/sites/accad.osu.edu/files/{file}.zip" for host in hosts)
    credit = "Open Motion Project by ACCAD/The Ohio State University"
    return Pack(file.lower(), title, size, "CC BY 3.0", credit, addresses)


_OFFERED = (
    _accad("Female1_bvh", "A woman's motions", 5_171_377),
    _accad("Male1_bvh", "A man's motions", 3_283_636),
)


def _contents(archive: Archive) -> Contents:
    files = {name: name for name in archive.sizes if name.lower().endswith(_DATA)}
    if not any(name.lower().endswith(_MOTIONS) for name in files):
        raise archive.refusal("is no pack of motions: it has no BVH, FBX or glTF files")
    stem = re.sub(r" ?\(\d+\)$", "", PurePosixPath(archive.label).stem)  # as browsers add
    name = re.sub(r"[^\w-]+", "_", stem.lower())[:40].strip("_") or "motions"
    archive.check_name(name)
    pack = next((each for each in _OFFERED if each.name == name), Pack(name, stem, 0))
    return replace(pack, size=max(sum(archive.sizes[each] for each in files), 1)), files


MOTIONS = Kind(
    "motions",
    _OFFERED,
    _contents,
    noun="motions",
    about="Captured walks, runs, starts, stops, turns and idles, for motion matching.",
    terms="CC BY allows commercial use. Give the credit in your work, link "
    "creativecommons.org/licenses/by/3.0, and say that the motion was adapted.",
    installed="Installed, for the next bake",
)
