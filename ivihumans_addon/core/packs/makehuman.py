"""MakeHuman's packs: where their makers offer them, and what in a zip is their data."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from .archive import Archive
from .pack import UNSTATED, Contents, Kind, Pack

_TEAM = "The MakeHuman team"
_MPFB_DIGEST = "4f0a879d64a39bf646fbf5f53601ac678855da329d650617dca5737548239a87"


def _mirrored(path: str) -> tuple[str, ...]:
    return tuple(f"https://{host}.makehumancommunity.org/{path}" for host in ("files2", "files"))


# The base mesh, its shapes and its weights come only with MPFB, the makers' add-on.
_CORE = Pack(
    "core",
    "Bodies",
    45_000_000,
    "CC0",
    _TEAM,
    (
        f"https://extensions.blender.org/download/sha256:{_MPFB_DIGEST}/add-on-mpfb-v2.0.17.zip",
        "https://github.com/makehumancommunity/mpfb2/archive/refs/tags/v2.0.17.zip",
    ),
)
_FACES = Pack(
    "faceunits01",
    "Expressions",
    200_000,
    "CC0",
    "Mika Suominen",
    _mirrored("functional/faceunits01.zip"),
)
_SYSTEM = Pack(
    "system_assets",
    "Skins, hair and clothes",
    281_000_000,
    "CC0",
    _TEAM,
    _mirrored("asset_packs/makehuman_system_assets/makehuman_system_assets_cc0.zip"),
)

_BASE_MESH = "3dobjs/base.obj"
_ASSETS = (".mhclo", ".mhmat", ".proxy", ".target", ".target.gz")
_PICTURES = (".png", ".jpg", ".jpeg", ".tga", ".tif", ".tiff", ".bmp", ".thumb")
_DATA = (*_ASSETS, *_PICTURES, ".obj", ".mhw", ".mirror", ".json", ".json.gz", ".txt", ".md")
_FOLDER = re.compile(
    "(?:^|(?<=/))(clothes|eyebrows|eyelashes|eyes|hair|proxymeshes|skins|targets|teeth|tongue)/"
)
_INDEX = re.compile(r"(.*/)?packs/([^/]+)\.json")


def _contents(archive: Archive) -> Contents:
    root = _root(archive)
    files = {
        name.removeprefix(root): name
        for name in archive.sizes
        if name.startswith(root) and name.lower().endswith(_DATA)
    }
    pack = _CORE if _BASE_MESH in files else _described(archive, files)
    return replace(pack, size=sum(archive.sizes[name] for name in files.values())), files


def _root(archive: Archive) -> str:
    """The folder that holds `clothes`, `hair` and the like. Zipping a pack again adds folders."""
    names = sorted(archive.sizes, key=len)
    if base := next((name for name in names if f"/{name}".endswith(f"/{_BASE_MESH}")), None):
        root = base.removesuffix(_BASE_MESH)
        if not any(name.startswith(f"{root}rigs/standard/") for name in names):
            raise archive.refusal("has a base mesh but not MPFB's rigs. Choose the zip of MPFB 2")
        return root
    found = (_FOLDER.search(name) for name in names if name.lower().endswith(_ASSETS))
    roots = {each.string[: each.start()] for each in found if each}
    if not roots:
        raise archive.refusal(
            "is no MakeHuman pack: it has no assets in folders such as 'clothes', 'hair' or 'skins'"
        )
    indexed = {index[1] or "" for index in map(_INDEX.fullmatch, names) if index}
    if len(roots := indexed or roots) > 1:
        raise archive.refusal("holds several packs. Install a zip of each")
    return roots.pop()


def _described(archive: Archive, files: dict[str, str]) -> Pack:
    indexes = sorted(path for path in files if _INDEX.fullmatch(path))
    stem = PurePosixPath(indexes[0] if len(indexes) == 1 else archive.label).stem
    # As browsers and the makers name files: "makehuman_system_assets_cc0 (1)".
    stem = re.sub(r"^makehuman_|(_cc0|_cc-?by)?( ?\(\d+\))?$", "", stem.lower())
    name = re.sub(r"[^\w-]+", "_", stem)[:40].strip("_") or "pack"
    if name == _CORE.name:
        name += "_assets"
    archive.check_name(name)
    rows = [row for path in indexes for row in _rows(archive.start_of(files[path], 5_000_000))]
    headed = (name for name in files.values() if name.lower().endswith((".mhclo", ".mhmat")))
    rows = rows or [_header(archive.start_of(name, 2000)) for name in headed]
    licence, credit = (_listed(row.get(key) for row in rows) for key in ("license", "author"))
    for known in (_FACES, _SYSTEM):
        if name == known.name:
            return known if licence == UNSTATED else replace(known, licence=licence)
    return Pack(name, name, 0, licence, credit)


def _rows(index: str) -> list[dict[str, Any]]:
    """An index has a row for each asset. The assets work without it."""
    try:
        return [row for row in json.loads(index).values() if isinstance(row, dict)]
    except (ValueError, AttributeError, RecursionError):
        return []


def _header(text: str) -> dict[str, Any]:
    row = dict(re.findall(r"^[# ]*(license|author)[: ]+(.+)", text, re.MULTILINE))
    return {"license": "CC0"} | row if "released as CC0" in text else row


def _listed(values: Iterable[object]) -> str:
    """The commonest first."""
    words = (" ".join(re.findall(r"[^\s\0\ud800-\udfff]+", str(each or ""))) for each in values)
    counts = Counter(each[:80] or UNSTATED for each in words)
    return ", ".join(each for each, _ in counts.most_common()) or UNSTATED


MAKEHUMAN = Kind(
    "makehuman",
    (_CORE, _FACES, _SYSTEM),
    _contents,
    noun="people",
    about="Realistic people, built from MakeHuman's data.",
    terms="CC0 allows any use, also commercial and uncredited.",
    installed="Installed, for new people",
)
