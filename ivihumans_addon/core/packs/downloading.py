"""Download a file, going on from where an earlier attempt was cut off."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from ..problems import AuthoringError
from .archive import MOST_BYTES

PATIENCE = 30.0  # seconds of silence


class Unreachable(AuthoringError):
    pass


def size_of(file: Path) -> int:
    return file.stat().st_size if file.is_file() else 0


def download(address: str, file: Path, progress: Callable[[int, int], object]) -> None:
    """It tries again for as long as each attempt gets further. The disk's errors are `OSError`.

    `progress` is told the bytes so far, and the total, or 0 if the server gives none.
    """
    while True:
        before = size_of(file)
        try:
            return _attempt(address, file, progress)
        except Unreachable:
            if size_of(file) <= before:
                raise


def _attempt(address: str, file: Path, progress: Callable[[int, int], object]) -> None:
    note = file.with_suffix(".json")  # which version of the file the bytes are from
    try:
        source, version, total = json.loads(note.read_bytes())
    except (FileNotFoundError, ValueError):
        source, version, total = "", "", 0
    have = size_of(file) if source == address and version else 0
    if have and have == total:
        return
    headers = {"Range": f"bytes={have}-", "If-Range": version} if have else {}
    with _on_the_network(address):
        response = _answer(address, headers)
        is_rest = response.headers.get("Content-Range", "").startswith(f"bytes {have}-")
        if have and response.status != 200 and not (is_rest and _version(response) == version):
            response.close()  # The file has changed, and the server took no notice of If-Range.
            response = _answer(address, {})
    with response:
        have = have if response.status == 206 else 0
        total = have + response.length if response.length else 0
        with file.open("ab" if have else "wb", buffering=1 << 16) as output:
            note.write_text(json.dumps([address, _version(response), total]), "utf-8")
            while max(have, total) <= MOST_BYTES:
                progress(have, total)
                with _on_the_network(address):
                    if not (chunk := response.read1(1 << 18)):
                        if have < total:
                            raise ConnectionError("the connection was cut")
                        return
                have += output.write(chunk)
    file.unlink()
    raise Unreachable(f"{urlsplit(address).hostname}: the file is over {MOST_BYTES / 1e9:g} GB")


def _answer(address: str, headers: dict[str, str]) -> Any:
    try:
        return urlopen(
            Request(address, None, {"User-Agent": "IViHumans"} | headers), None, PATIENCE
        )
    except HTTPError as error:
        if headers and error.code == 416:  # The file is now shorter than what we have of it.
            return error
        error.close()
        raise


def _version(response: Any) -> str:
    tag = response.headers.get("ETag", "")
    return tag if tag.startswith('"') else response.headers.get("Last-Modified", "")


@contextmanager
def _on_the_network(address: str) -> Iterator[None]:
    try:
        yield
    except (OSError, HTTPException) as error:
        cause = getattr(error, "reason", error)
        said = getattr(cause, "strerror", None) or cause
        raise Unreachable(f"{urlsplit(address).hostname}: {said}") from error
