"""Read a screenplay's text block, which Blender may have garbled as it opened the file.

Blender takes any byte that is not UTF-8 for Latin-1, and drops control characters, among them the
CR that ends each row of some files.
"""

from pathlib import Path
from typing import Any

import bpy

from ....core.problems import AuthoringError

_CONTROLS = dict.fromkeys(set(range(32)) - {ord("\t"), ord("\n")})
_MOST_BYTES = 2**20  # The longest screenplay takes less.


def text_of(block: Any) -> str:
    shown = block.as_string()
    path = Path(bpy.path.abspath(block.filepath, library=block.library))
    try:
        if not block.filepath or path.stat().st_size > _MOST_BYTES:
            return shown
        written = path.read_bytes().decode()
    except OSError:  # The block is whole without its file.
        return shown
    except UnicodeDecodeError as error:
        raise AuthoringError(
            f"The screenplay '{path.name}' is not UTF-8, so its letters may be garbled. Save the "
            "file as UTF-8 and open it again. If it looks right, use Text > Make Internal."
        ) from error
    is_unedited = written.translate(_CONTROLS) == shown
    return with_plain_ends(written) if is_unedited else shown


def with_plain_ends(text: str) -> str:
    """Each row ends as Blender's editor needs it to."""
    ends = dict.fromkeys(map(ord, "\r\v\f"), "\n")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").translate(_CONTROLS | ends)


def restore_rows(block: Any) -> None:
    """So that the editor shows them, and they outlast the file."""
    if block.library is None and (text := text_of(block)) != block.as_string():
        block.from_string(text)
        block.cursor_set(0)
