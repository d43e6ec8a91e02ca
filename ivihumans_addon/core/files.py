"""Write files so that a kill or a full disk leaves them whole, and read workers' logs."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from .problems import AuthoringError


def make_writable(folder: Path) -> None:
    """Make an output's folder and try it, before the long work whose result will go there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # On Windows, `tempfile` tries new names almost for ever in a folder that refuses them.
        (trial := folder / f".{uuid.uuid4().hex}").touch()
        trial.unlink()
    except OSError as error:
        raise AuthoringError(
            f"Cannot write in '{folder}' ({error.strerror}): choose another folder."
        ) from error


def numbered(path: Path) -> Iterator[Path]:
    """film.srt, film.2.srt, film.3.srt and so on."""
    yield path
    yield from (path.with_suffix(f".{number}{path.suffix}") for number in count(2))


def kept_name(path: Path) -> Path:
    """A free name for a file that must make way: film.kept.mp4, then film.kept.2.mp4."""
    names = numbered(path.with_suffix(f".kept{path.suffix}"))
    return next(name for name in names if not name.exists())


def last_line(log: Path) -> str:
    """What a process that has failed said last."""
    said = log.read_text("utf-8", "replace").replace("Blender quit", "")
    return said.strip().rpartition("\n")[2]


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Where to write a file, which takes the place of `target` once the block has ended well."""
    partial = target.parent / f".{target.name}.partial"
    try:
        partial.unlink(missing_ok=True)
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())  # A network's disk may only now say that it is full.
        partial.replace(target)
    except OSError as error:
        raise AuthoringError(f"Cannot write '{target}': {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            partial.unlink()
