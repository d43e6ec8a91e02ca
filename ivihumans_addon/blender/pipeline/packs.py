"""Get, install, list and remove packs: at once for scripts, or in a second Blender for buttons."""

import os
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

import bpy

from ...core.files import make_writable
from ...core.packs.archive import opened
from ...core.packs.downloading import Unreachable
from ...core.packs.kinds import kind_of
from ...core.packs.pack import Pack
from ...core.packs.store import Progress, Store, pack_at
from ...core.problems import AuthoringError
from ...core.processes import leave_if_orphaned
from ..base.background import BackgroundJob, carrying_out
from ..base.packs import installed_folders, stores
from ..base.relative_paths import file_at
from ..base.second_blender import report

OFFLINE = "Downloading needs Allow Online Access, in Preferences > System > Network."


def packs(kind: str = "people") -> list[Pack]:
    """The installed packs of a `kind`: "people", "motions" or "voices"."""
    return [pack_at(folder, kind_of(kind)) for folder in installed_folders(kind_of(kind).name)]


def missing_packs(kind: str = "people") -> list[Pack]:
    """What `get_packs` would download of a `kind`."""
    names = {folder.name for folder in installed_folders(kind_of(kind).name)}
    return [pack for pack in kind_of(kind).offered if pack.name not in names]


def get_packs(
    kind: str = "people", shared: bool = False, progress: Callable[[float], object] | None = None
) -> None:
    """Download the missing packs of a `kind` from their makers. It needs Blender's online access.

    A download that was cut off goes on. `shared` installs in the studio's Shared Folder.
    """
    if wanted := _wanted(kind):
        store = Store(store_root(shared), kind_of(kind))
        _fetch_all(store, wanted, lambda _, share: progress and progress(share))


def get_people(shared: bool = False, progress: Callable[[float], object] | None = None) -> None:
    """`get_packs` for MakeHuman's realistic people. `shared` is as there."""
    get_packs("people", shared, progress)


def install_pack(
    path: str | os.PathLike[str],
    shared: bool = False,
    progress: Callable[[float], object] | None = None,
    kind: str = "people",
) -> Pack:
    """Install a zip as a pack of a `kind`. For people, that is a MakeHuman asset pack, or MPFB.

    A voice is its .onnx file, with the .onnx.json beside it.
    It replaces any pack of its name. `shared` installs in the studio's Shared Folder.
    """
    store = Store(store_root(shared), kind_of(kind))
    return store.install(file_at(os.fspath(path)), lambda _, share: progress and progress(share))


def uninstall_pack(name: str, kind: str = "people") -> None:
    """Delete an installed pack of a `kind`, or what has been downloaded of a missing one."""
    homes = [pack.folder.parents[1] for pack in packs(kind) if pack.folder and pack.name == name]
    for pack in missing_packs(kind):
        if pack.name == name:
            homes = [root for root in stores() if Store(root, kind_of(kind)).fetched(pack)]
    if not homes:
        raise AuthoringError(f"No pack named {name!r} is installed.")
    for root in homes:
        Store(root, kind_of(kind)).remove(name)


def pack_in(path: Path, kind: str = "people") -> Pack:
    """What installing this zip would give."""
    with opened(path, loose=kind_of(kind).loose) as archive:
        return kind_of(kind).contents(archive)[0]


def fetched_bytes(pack: Pack, kind: str = "people") -> int:
    return max(Store(root, kind_of(kind)).fetched(pack) for root in stores())


def store_root(shared: bool) -> Path:
    if shared and len(stores()) == 1:
        raise AuthoringError("Choose a Shared Folder first, in the add-on's preferences.")
    return stores()[bool(shared)]


def _wanted(kind: str) -> list[Pack]:
    if (wanted := missing_packs(kind)) and not bpy.app.online_access:
        raise AuthoringError(OFFLINE)
    return wanted


def _fetch_all(store: Store, wanted: Sequence[Pack], progress: Progress) -> None:
    """One that cannot be had does not keep the others away."""
    total, done, failures = sum(pack.size for pack in wanted), 0, []
    for pack in wanted:
        try:
            store.fetch(pack, _part(progress, done / total, pack.size / total))
        except Unreachable as error:
            failures.append((pack.title, str(error)))
        done += pack.size
    if failures:
        others = "".join(f" Nor '{title}'." for title, _ in failures[1:])
        raise AuthoringError(f"{failures[0][1]}{others} Try again, or use Install from File.")


def _part(progress: Progress, first: float, length: float) -> Progress:
    return lambda stage, share: progress(stage, first + length * share)


class Installation(BackgroundJob):
    """Of these zips or, with none, of the missing packs from their makers."""

    def __init__(self, zips: Sequence[Path], shared: bool, kind: str = "people") -> None:
        self._wanted, root = [] if zips else _wanted(kind), store_root(shared)
        self._kind = kind_of(kind)
        make_writable(root)
        super().__init__()
        order = {"root": str(root), "kind": kind, "zips": list(map(str, zips))}
        self.start(__name__, order | {"wanted": [asdict(pack) for pack in self._wanted]})

    def poll(self) -> bool:
        if self._wanted and not bpy.app.online_access:
            self.stop()
            raise AuthoringError(OFFLINE)
        return super().poll()

    def finish(self) -> str:
        missing = ", ".join(f"'{pack.title}'" for pack in missing_packs(self._kind.noun))
        return f"Installed. Still missing: {missing}" if missing else self._kind.installed


def main() -> None:
    shown = None

    def progress(stage: str, share: float) -> None:
        nonlocal shown
        leave_if_orphaned()
        if (now := (stage, round(share, 2))) != shown:
            shown = now
            report(stage=stage, fraction=now[1])

    with carrying_out() as order:
        store, zips = Store(Path(order["root"]), kind_of(order["kind"])), order["zips"]
        _fetch_all(store, [Pack(**each) for each in order["wanted"]], progress)
        for number, path in enumerate(zips):
            part = _part(progress, number / len(zips), 1 / len(zips))
            store.install(Path(path), part)
