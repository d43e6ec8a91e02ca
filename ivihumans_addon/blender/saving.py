"""Writing a file so that a failure leaves the earlier one whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import bpy

from ..core.problems import AuthoringError


@contextmanager
def replacing(path: str | os.PathLike[str], encoding: str = "utf-8") -> Iterator[TextIO]:
    """A text file, which takes the place of `path` once the block has ended well."""
    target = Path(bpy.path.abspath(os.fspath(path)))
    partial = target.parent / f".{target.name}.partial"
    try:
        with partial.open("w", encoding=encoding, newline="") as file:
            yield file
        partial.replace(target)
    except OSError as error:
        raise AuthoringError(f"Cannot write '{target}': {error.strerror}.") from error
    finally:
        if partial.is_file():
            partial.unlink()
