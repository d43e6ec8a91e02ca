"""Pack the open file and its assets for a worker.

Each file keeps its place beside the others, so paths that start with // still lead to it.
"""

import hashlib
import io
import os
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import bpy

from ..blender.base.saving import physics_cache, save_copy
from ..blender.base.used_files import files_at, used_paths
from ..blender.pipeline.feature import features
from ..core.problems import AuthoringError
from .task import Parcel, software

MOST_BYTES = 2**30  # The scheduler and every worker hold it in memory.


def pack(shared_disk: bool) -> tuple[Parcel, list[Path]]:
    """And the files that are missing. It changes the open file's paths, which is never saved.

    With a `shared_disk`, workers read Blender's linked files, textures and sounds where they are.
    """
    blend = Path(bpy.data.filepath)
    (bpy.ops.file.make_paths_absolute if shared_disk else bpy.ops.file.make_paths_relative)()
    sent, expected, missing = set(files_at(physics_cache(blend))), set[Path](), set[Path]()
    blenders = ((path, relative and not shared_disk) for path, relative in used_paths())
    for path, travels in (*blenders, *_own_paths()):
        if path == blend or path in blend.parents:
            continue
        if files := list(files_at(path)):
            (sent if travels else expected).update(files)
        else:
            missing.add(path)
    if (size := sum(path.stat().st_size for path in (blend, *sent))) > MOST_BYTES:
        raise AuthoringError(
            f"The file and what it uses come to {size / 2**30:.1f} GB, and at most 1 GB is sent. "
            "Unpack its textures onto a disk that the cluster shares, and add --shared-disk."
        )
    name = _member(blend)
    parcel = Parcel(_archive(name, sent), name, tuple(map(str, sorted(expected))), software())
    return parcel, sorted(missing)


def digest_of_inputs() -> str:
    """Of the saved file, the sizes and dates of what it uses, and the programs."""
    with Path(bpy.data.filepath).open("rb") as file:
        digest = hashlib.file_digest(file, "sha1")
    used = (file for path, _ in (*used_paths(), *_own_paths()) for file in files_at(path))
    stamps = sorted({(each.name, each.stat().st_size, each.stat().st_mtime_ns) for each in used})
    digest.update(ascii((stamps, software())).encode())
    return digest.hexdigest()


def _archive(name: str, files: set[Path]) -> bytes:
    buffer = io.BytesIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        zipfile.ZipFile(buffer, "w", strict_timestamps=False) as archive,
    ):
        save_copy(copy := Path(folder, "copy.blend"), remap=False)
        archive.write(copy, name, zipfile.ZIP_DEFLATED, compresslevel=1)
        for path in sorted(files):
            archive.write(path, _member(path))
    return buffer.getvalue()


def _member(path: Path) -> str:
    return str(PurePosixPath(*path.parts[1:]))


def _own_paths() -> Iterator[tuple[Path, bool]]:
    """The files that features read, which Blender knows nothing of."""
    named = (pair for feature in features() for pair in feature.used_files(bpy.context.scene))
    for text, path in named:
        if text:
            yield Path(os.path.normpath(path)), text.startswith("//")
