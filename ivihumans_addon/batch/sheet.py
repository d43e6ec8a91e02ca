"""The contact sheet: each take's pictures beside its number, settings and chief figures."""

import textwrap
from itertools import count, takewhile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from ..blender.base.used_files import BLENDERS_DATA
from ..blender.features.batch.take_files import sheet_path
from ..core.files import replacing
from .ledger import LedgerEntry, strip_path
from .pictures import GAP, PAPER

_FONT = BLENDERS_DATA / "fonts" / "Inter.woff2"
_ROWS = 12  # on a page
_WIDTH = 1800  # pixels, within which narrow takes stand side by side
_LABEL, _MARGIN, _HEADING, _LINE = 270, 12, 34, 20  # pixels
_LETTERS = 33  # on a line of a label
_INK, _FAINT, _ALARM = (240, 240, 240), (165, 167, 172), (255, 140, 120)
_PHRASES = {
    "in_frame_mean": "In frame: {:g}",
    "walking_speed_m_s": "Walking: {:g} m/s",
    "last_arrival_s": "Last arrival: {:g} s",
    "bumps": "Bumps: {}",
}

Line = tuple[str, tuple[int, int, int]]


def write_sheets(entries: list[LedgerEntry], folder: Path) -> None:
    strips = {e: strip_path(folder, e.number) for e in entries if e.status == "done"}
    sizes = [_size_of(path) for path in strips.values()]
    labels = {entry: _label(entry) for entry in entries}
    width = _LABEL + max((size[0] for size in sizes), default=0) + GAP
    written = _HEADING + _MARGIN + _LINE * max(map(len, labels.values()))
    height = max([written, *(size[1] for size in sizes)]) + 2 * GAP
    across = min(max(_WIDTH // width, 1), len(entries))
    starts = range(0, len(entries), across * _ROWS)
    heading, body = (ImageFont.truetype(_FONT, size) for size in (22, 14))
    for page, start in enumerate(starts, 1):
        shown = entries[start : start + across * _ROWS]
        sheet = Image.new("RGB", (across * width, -(-len(shown) // across) * height), PAPER)
        pen = ImageDraw.Draw(sheet)
        for place, entry in enumerate(shown):
            x, y = place % across * width + _MARGIN, place // across * height + GAP
            pen.text((x, y + GAP), f"Take {entry.number}", _INK, heading)
            for row, (text, colour) in enumerate(labels[entry]):
                pen.text((x, y + GAP + _HEADING + row * _LINE), text, colour, body)
            if entry in strips:
                with Image.open(strips[entry]) as strip:
                    sheet.paste(strip, (x - _MARGIN + _LABEL, y))
        with replacing(sheet_path(folder, page)) as partial, partial.open("wb") as file:
            sheet.save(file, "JPEG", quality=90, subsampling=0)
    later = (sheet_path(folder, page) for page in count(len(starts) + 1))
    for stale in takewhile(Path.exists, later):
        stale.unlink()


def _size_of(path: Path) -> tuple[int, int]:
    with Image.open(path) as picture:
        return picture.size


def _label(entry: LedgerEntry) -> list[Line]:
    texts = [(f"Seed {entry.seed}", _INK)]
    texts += [(f"{name} = {value}", _INK) for name, value in entry.settings.items()]
    for name, phrase in _PHRASES.items():
        if (figure := entry.figures.get(name)) is not None:
            texts.append((phrase.format(figure), _FAINT))
    if entry.status != "done":
        texts.append((f"Failed: {entry.error}" if entry.error else "Not run", _ALARM))
    elif entry.notes:
        texts.append((f"Notes in the table: {len(entry.notes)}", _ALARM))
    wrapper = textwrap.TextWrapper(_LETTERS, max_lines=6, placeholder="\u2026")
    return [(line, colour) for text, colour in texts for line in wrapper.wrap(text)]
