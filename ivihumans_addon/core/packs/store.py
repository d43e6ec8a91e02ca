"""Install and remove the packs of one kind in one folder.

A pack is unpacked in a hidden folder and then renamed, so it is seen whole or not at all. All work
on a pack is done under its lock, as other Blenders and other computers may share the folder.
"""

import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import locket

from ..files import make_writable
from ..problems import AuthoringError
from .archive import Archive, Loose, RefusedArchive, opened
from .downloading import Unreachable, download, size_of
from .pack import Contents, Kind, Pack, megabytes

Progress = Callable[[str, float], object]  # what is being done, and the share done

_RECEIPT = ".ivihumans.json"
_FETCHING = 0.95  # of the work of getting a pack


def pack_at(folder: Path, kind: Kind) -> Pack:
    """One that was put there by hand has no receipt, and no known size."""
    with suppress(OSError, ValueError, TypeError):
        title, size, licence, credit = json.loads((folder / _RECEIPT).read_bytes())
        return Pack(folder.name, str(title), int(size), str(licence), str(credit), folder=folder)
    known = next((each for each in kind.offered if each.name == folder.name), None)
    return replace(known or Pack(folder.name, folder.name, 0), size=0, addresses=(), folder=folder)


class Store:
    def __init__(self, root: Path, kind: Kind) -> None:
        self.folder, self._kind = root / kind.name, kind

    def fetched(self, pack: Pack) -> int:
        """The bytes that a download which was cut off has left."""
        return max(map(size_of, self._partials(pack).values()), default=0)

    def fetch(self, pack: Pack, progress: Progress) -> None:
        """Download and install it, unless another Blender does so meanwhile."""
        with self._working(pack.name, lambda: progress("Waiting for another Blender", 0.0)):
            if (self.folder / pack.name).exists():
                return None
            self._require_room(pack, 2 * pack.size - self.fetched(pack))
            failures = []
            partials = self._partials(pack)
            for address in sorted(partials, key=lambda each: -size_of(partials[each])):
                try:
                    return self._fetch_from(address, partials[address], pack, progress)
                except (Unreachable, RefusedArchive) as error:
                    failures.append(str(error).rstrip("."))
            raise Unreachable(f"Could not get '{pack.title}' ({'; '.join(failures)}).")

    def install(self, path: Path, progress: Progress) -> Pack:
        """From a zip or a loose file, in the place of any pack of its name."""
        with opened(path, loose=self._kind.loose) as archive:
            pack, _ = contents = self._kind.contents(archive)
            with self._working(pack.name, lambda: progress("Waiting for another Blender", 0.0)):
                self._unpack(archive, contents, progress)
                self._discard(pack.name)
        return pack_at(self.folder / pack.name, self._kind)

    def remove(self, name: str) -> None:
        """With whatever has been downloaded of it."""

        def refuse() -> None:
            raise AuthoringError(f"'{name}' is being installed. Wait for that, or cancel it.")

        with self._working(name, refuse):
            self._require_ours(name)
            self._discard(name)
            with suppress(FileNotFoundError):
                (self.folder / name).rename(self._hidden(name, "old"))

    def _fetch_from(self, address: str, file: Path, pack: Pack, progress: Progress) -> None:
        def downloaded(have: int, total: int) -> None:
            total = total or max(have, pack.size)
            text = f"{pack.title}: {have / 1e6:.0f} of {megabytes(total)}"
            progress(text, _FETCHING * have / total)

        def unpacked(text: str, share: float) -> None:
            progress(text, _FETCHING + (1 - _FETCHING) * share)

        file.parent.mkdir(exist_ok=True)
        downloaded(size_of(file), 0)
        download(address, file, downloaded)
        host, name = urlsplit(address).hostname, address.rpartition("/")[2]
        files = {name: file}
        for suffix in pack.beside:
            files[name + suffix] = further = file.with_suffix(f"{suffix}.part")
            download(address + suffix, further, lambda *_: downloaded(size_of(file), 0))
        try:
            loose = nullcontext(Loose(files, f"{host}/{name}")) if pack.beside else None
            with loose or opened(file, f"{host}/{pack.name}.zip") as archive:
                found, _ = contents = self._kind.contents(archive)
                if found.name != pack.name:
                    raise archive.refusal(f"holds another pack, '{found.title}'")
                self._unpack(archive, contents, unpacked)
        except RefusedArchive:
            for each in files.values():
                each.unlink()
            raise
        self._discard(pack.name)

    def _unpack(self, archive: Archive, contents: Contents, progress: Progress) -> None:
        (pack, files), done = contents, 0
        for path in files:
            archive.check_name(path)
        self._require_ours(pack.name)
        self._require_room(pack, pack.size)
        new, old = self._hidden(pack.name, "new"), self._hidden(pack.name, "old")
        for path, name in files.items():
            (new / path).parent.mkdir(parents=True, exist_ok=True)
            with (new / path).open("wb") as output:
                for chunk in archive.chunks(name):
                    done += output.write(chunk)
                    progress(f"{pack.title}: unpacking", done / pack.size)
                output.flush()
                os.fsync(output.fileno())
        receipt = [pack.title, pack.size, pack.licence, pack.credit]
        (new / _RECEIPT).write_text(json.dumps(receipt), "utf-8")
        place = self.folder / pack.name
        with suppress(FileNotFoundError):
            place.rename(old)
        try:
            new.rename(place)
        except OSError:
            with suppress(FileNotFoundError):
                old.rename(place)
            raise

    @contextmanager
    def _working(self, name: str, waiting: Callable[[], object]) -> Iterator[None]:
        make_writable(self.folder)
        lock = locket.lock_file(str(self._hidden(name, "lock")), timeout=0)
        try:
            while not _acquired(lock):
                waiting()
                time.sleep(0.1)
            try:
                self._tidy(name)  # after a Blender that was killed
                yield
            finally:
                self._tidy(name)
                lock.release()
        except OSError as error:
            raise AuthoringError(
                f"Cannot write in '{self.folder}': {error.strerror or error}."
            ) from error

    def _hidden(self, name: str, role: str) -> Path:
        return self.folder / f".{name}.{role}"

    def _partials(self, pack: Pack) -> dict[str, Path]:
        """One for each address, as a mirror's file may differ."""
        folder = self._hidden(pack.name, "download")
        return {address: folder / f"{n}.zip" for n, address in enumerate(pack.addresses)}

    def _tidy(self, name: str) -> None:
        for role in ("new", "old"):
            shutil.rmtree(self._hidden(name, role), ignore_errors=True)

    def _discard(self, name: str) -> None:
        shutil.rmtree(self._hidden(name, "download"), ignore_errors=True)

    def _require_ours(self, name: str) -> None:
        if (place := self.folder / name).exists() and not (place / _RECEIPT).exists():
            raise AuthoringError(f"IViHumans did not install '{place}'. Remove it yourself.")

    def _require_room(self, pack: Pack, size: int) -> None:
        if (free := shutil.disk_usage(self.folder).free) < size:
            raise AuthoringError(
                f"'{pack.title}' needs {megabytes(size)} in '{self.folder}', "
                f"and its disk has {megabytes(free)} free."
            )


def _acquired(lock: Any) -> bool:
    try:
        lock.acquire()
    except locket.LockError:
        return False
    return True
