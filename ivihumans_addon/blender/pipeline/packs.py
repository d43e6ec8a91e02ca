"""Get, install, list and remove packs: at once for scripts, or in a second Blender for buttons."""

import os
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

import bpy

from ...core.files import make_writable
from ...core.packs.archive import opened
from ...core.packs.downloading import Unreachable
from ...core.packs.makehuman import MAKEHUMAN
from ...core.packs.pack import Pack
from ...core.packs.store import Progress, Store, pack_at
from ...core.problems import AuthoringError
from ...core.processes import leave_if_orphaned
from ..base.background import BackgroundJob, carrying_out
from ..base.packs import installed_folders, stores
from ..base.relative_paths import file_at
from ..base.second_blender import report

OFFLINE = "Get People needs Allow Online Access, in Preferences > System > Network."


def packs() -> list[Pack]:
    """The installed packs."""
    return [pack_at(folder, MAKEHUMAN) for folder in installed_folders(MAKEHUMAN.name)]


def missing_packs() -> list[Pack]:
    """What `get_people` would download."""
    names = {folder.name for folder in installed_folders(MAKEHUMAN.name)}
    return [pack for pack in MAKEHUMAN.offered if pack.name not in names]


def get_people(shared: bool = False, progress: Callable[[float], object] | None = None) -> None:
    """Download MakeHuman's missing packs from their makers. It needs Blender's online access.

    A download that was cut off goes on. `shared` installs in the studio's Shared Folder.
    """
    if wanted := _wanted():
        _fetch_all(store_root(shared), wanted, lambda _, share: progress and progress(share))


def install_pack(
    path: str | os.PathLike[str],
    shared: bool = False,
    progress: Callable[[float], object] | None = None,
) -> Pack:
    """Install the data in the zip of a MakeHuman asset pack, or of MPFB.

    It replaces any pack of its name. `shared` installs in the studio's Shared Folder.
    """
    store = Store(store_root(shared), MAKEHUMAN)
    return store.install(file_at(os.fspath(path)), lambda _, share: progress and progress(share))


def uninstall_pack(name: str) -> None:
    """Delete an installed pack, or what has been downloaded of a missing one."""
    homes = [pack.folder.parents[1] for pack in packs() if pack.folder and pack.name == name]
    for pack in missing_packs():
        if pack.name == name:
            homes = [root for root in stores() if Store(root, MAKEHUMAN).fetched(pack)]
    if not homes:
        raise AuthoringError(f"No pack named {name!r} is installed.")
    for root in homes:
        Store(root, MAKEHUMAN).remove(name)


def pack_in(path: Path) -> Pack:
    """What installing this zip would give."""
    with opened(path) as archive:
        return MAKEHUMAN.contents(archive)[0]


def fetched_bytes(pack: Pack) -> int:
    return max(Store(root, MAKEHUMAN).fetched(pack) for root in stores())


def store_root(shared: bool) -> Path:
    if shared and len(stores()) == 1:
        raise AuthoringError("Choose a Shared Folder first, in the add-on's preferences.")
    return stores()[bool(shared)]


def _wanted() -> list[Pack]:
    if (wanted := missing_packs()) and not bpy.app.online_access:
        raise AuthoringError(OFFLINE)
    return wanted


def _fetch_all(root: Path, wanted: Sequence[Pack], progress: Progress) -> None:
    """One that cannot be had does not keep the others away."""
    total, done, failures = sum(pack.size for pack in wanted), 0, []
    for pack in wanted:
        try:
            Store(root, MAKEHUMAN).fetch(pack, _part(progress, done / total, pack.size / total))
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

    def __init__(self, zips: Sequence[Path], shared: bool) -> None:
        self._wanted, root = [] if zips else _wanted(), store_root(shared)
        make_writable(root)
        super().__init__()
        wanted = [asdict(pack) for pack in self._wanted]
        self.start(__name__, {"root": str(root), "zips": list(map(str, zips)), "wanted": wanted})

    def poll(self) -> bool:
        if self._wanted and not bpy.app.online_access:
            self.stop()
            raise AuthoringError(OFFLINE)
        return super().poll()

    def finish(self) -> str:
        missing = ", ".join(f"'{pack.title}'" for pack in missing_packs())
        return f"Installed. Still missing: {missing}" if missing else "Installed, for new people"


def main() -> None:
    shown = None

    def progress(stage: str, share: float) -> None:
        nonlocal shown
        leave_if_orphaned()
        if (now := (stage, round(share, 2))) != shown:
            shown = now
            report(stage=stage, fraction=now[1])

    with carrying_out() as order:
        root, zips = Path(order["root"]), order["zips"]
        _fetch_all(root, [Pack(**each) for each in order["wanted"]], progress)
        for number, path in enumerate(zips):
            part = _part(progress, number / len(zips), 1 / len(zips))
            Store(root, MAKEHUMAN).install(Path(path), part)
