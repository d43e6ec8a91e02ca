"""Read a zip, or loose files, that nobody has vouched for."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..problems import AuthoringError

MOST_BYTES = 2_000_000_000
MOST_UNPACKED = 4_000_000_000
MOST_FILES = 20_000

_CHUNK = 1 << 20
_LEAVES = re.compile(r"^/|^[a-z]:|(^|/)\.\.[. ]*(/|$)", re.IGNORECASE)
_NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*\x00-\x1f]|[. ](/|$)'
    r"|(^|/)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|/|$)",
    re.IGNORECASE,
)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


class RefusedArchive(AuthoringError):
    pass


class _SmallReads(io.BufferedReader):
    """`zipfile` reads the whole index at once, and makes an object of each row."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > 500 * MOST_FILES:
            raise OverflowError
        return super().read(size)


class Archive:
    """`sizes` has each file's, unpacked, by its path with forward slashes."""

    def __init__(self, file: io.BufferedReader, label: str) -> None:
        self.label = label
        if os.fstat(file.fileno()).st_size > MOST_BYTES:
            raise self.refusal(f"is larger than {MOST_BYTES / 1e9:g} GB")
        with self._reading():
            self._zip = zipfile.ZipFile(file)
            if len(self._zip.filelist) > MOST_FILES:
                raise OverflowError
        self._members: dict[str, zipfile.ZipInfo] = {}
        for member in self._zip.filelist:
            self._admit(member)
        # `zipfile` gives no more of a file than its stated size.
        self.sizes = {name: member.file_size for name, member in self._members.items()}
        if sum(self.sizes.values()) > MOST_UNPACKED:
            raise self.refusal(f"would unpack to more than {MOST_UNPACKED / 1e9:g} GB")

    def refusal(self, fault: str) -> RefusedArchive:
        return RefusedArchive(f"'{self.label}' {fault}.")

    def check_name(self, path: str) -> None:
        """On every system, as a store may be shared with Windows."""
        if _NOT_ON_WINDOWS.search(path):
            raise self.refusal(f"holds {path[:80]!r}, a name that Windows forbids")

    def start_of(self, name: str, size: int) -> str:
        with self._reading(), self._open(name) as member:
            return member.read(size).decode("utf-8-sig", "replace")

    def chunks(self, name: str) -> Iterator[bytes]:
        """The file's checksum is compared after the last."""
        with self._reading(), self._open(name) as member:
            while chunk := member.read(_CHUNK):
                yield chunk

    def _open(self, name: str) -> IO[bytes]:
        return self._zip.open(self._members[name])

    def _admit(self, member: zipfile.ZipInfo) -> None:
        name = member.filename.replace("\\", "/")  # as Windows PowerShell writes them
        if _LEAVES.search(name):
            raise self.refusal(f"would write outside its folder, at {name[:80]!r}")
        if stat.S_ISLNK(member.external_attr >> 16):
            raise self.refusal(f"holds a link, {name[:80]!r}, which may lead outside its folder")
        if member.flag_bits & 1:
            raise self.refusal("needs a password. Unpack it, and zip it again with none")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.refusal("has an unusual compression. Unpack it, and zip it with Deflate")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        is_hidden = any(part.startswith(".") or part == "__MACOSX" for part in parts)
        if parts and not (name.endswith("/") or is_hidden):
            self._members["/".join(parts)] = member

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except OverflowError:
            raise self.refusal(f"holds more than {MOST_FILES:,} files") from None
        except _DAMAGE as error:
            raise self.refusal("is damaged, or is not a zip") from error


class Loose(Archive):
    """Files that are in no zip, by the names that they would have in one."""

    def __init__(self, files: Mapping[str, Path], label: str) -> None:
        self.label, self._files = label, files
        with self._reading():
            self.sizes = {name: path.stat().st_size for name, path in files.items()}
        if max(self.sizes.values()) > MOST_BYTES:
            raise self.refusal(f"is larger than {MOST_BYTES / 1e9:g} GB")

    def _open(self, name: str) -> IO[bytes]:
        return self._files[name].open("rb")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self.refusal(f"cannot be read: {error.strerror}") from error


@contextmanager
def opened(path: Path, label: str = "", loose: str = "") -> Iterator[Archive]:
    """`label` is what messages call it. A file with the suffix `loose` is no zip."""
    if not path.is_file():
        raise AuthoringError(f"There is no file '{path}'. Choose the pack's zip.")
    if loose and path.suffix == loose:
        # With its own further files, and any notes, which have no suffix.
        near = (each for each in path.parent.glob("*") if each.is_file())
        own = (each for each in near if path.name in (each.name, each.stem) or not each.suffix)
        yield Loose({path.name: path} | {each.name: each for each in own}, path.name)
        return
    try:
        file = _SmallReads(io.FileIO(path))
    except OSError as error:
        raise AuthoringError(f"Cannot read '{path}': {error.strerror}.") from error
    with file:
        yield Archive(file, label or path.name)
