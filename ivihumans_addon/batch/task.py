"""One task of a batch: unpack the parcel, start a Blender on it, and gather what that made.

A Dask worker runs this. Blender must have a process's main thread, and may crash, so it is never
imported here.
"""

import hashlib
import io
import json
import sys
import tempfile
import zipfile
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from ..core.files import last_line
from ..core.processes import Process, start_worker, stop_worker

# In the folder that the job runs in.
ORDER, REPORT, MADE = "order.json", "report.json", "made"

_LOG = "log.txt"


@dataclass(frozen=True)
class Parcel:
    archive: bytes  # a zip
    blend: str  # its name in the archive
    expected: tuple[str, ...]  # files that are not in it, and must be at these paths
    software: str


@dataclass(frozen=True)
class Result:
    error: str = ""  # why there is nothing else
    files: dict[str, bytes] = field(default_factory=dict)
    figures: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@cache
def software() -> str:
    """What two machines must have alike to give the same result."""
    digest = hashlib.sha1()
    for path in sorted(Path(__file__).parent.parent.rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_text(encoding="utf-8").encode())
    # Blender's own program has the module, and no package of that name.
    bpy = sys.modules.get("bpy")
    version = bpy.app.version_string if bpy else metadata.version("bpy")
    blender = ".".join(version.split(".")[:2])
    return f"Blender {blender} and IViHumans {digest.hexdigest()[:8]}"


def run_task(packed: dict[str, Any], order: dict[str, Any]) -> Result:
    """On a Dask worker."""
    from distributed import get_worker

    parcel = Parcel(**packed)
    if parcel.software != software():
        return Result(f"The worker has {software()}, not {parcel.software}. Install the same.")
    if lost := next((path for path in parcel.expected if not Path(path).exists()), None):
        return Result(
            f"The worker cannot see '{lost}'. Put it on a disk that the cluster shares, or give "
            "its path from the .blend file (//) and leave out --shared-disk."
        )
    try:
        # Dask clears this folder away after a worker that was killed.
        with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as folder:
            return result_of(start_job(parcel, order, Path(folder)), Path(folder))
    except OSError as error:
        return Result(f"The worker's disk failed: {error.strerror}.")


def start_job(
    parcel: Parcel,
    order: dict[str, Any],
    folder: Path,
    blender: str = "",
    variables: dict[str, str] | None = None,
) -> Process:
    with zipfile.ZipFile(io.BytesIO(parcel.archive)) as archive:
        archive.extractall(folder / "parcel")
    order = {**order, "blend": str(folder / "parcel" / parcel.blend)}
    (folder / ORDER).write_text(json.dumps(order), encoding="utf-8")
    (folder / MADE).mkdir()
    return start_worker(
        f"{__package__}.job", log=folder / _LOG, folder=folder, blender=blender, variables=variables
    )


def result_of(job: Process, folder: Path) -> Result:
    """Once it has ended."""
    try:
        code = job.wait()
    finally:
        stop_worker(job)
    if not (folder / REPORT).exists():
        return Result(f"Blender stopped with code {code}, after: {last_line(folder / _LOG)}")
    files = {path.name: path.read_bytes() for path in (folder / MADE).iterdir()}
    return Result(files=files, **json.loads((folder / REPORT).read_bytes()))
