"""Write a batch as a spreadsheet, with a row for each take."""

import csv
from pathlib import Path

from ..blender.base.saving import writing_text
from ..core.spreadsheets import as_text
from .figures import FIGURES
from .ledger import LedgerEntry


def write_table(entries: list[LedgerEntry], path: Path) -> None:
    # The byte-order mark is what tells Excel that the names are in UTF-8.
    with writing_text(path, "utf-8-sig") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        varied = map(as_text, entries[0].settings)
        writer.writerow(["take", "seed", *varied, "status", *FIGURES, "notes"])
        for entry in entries:
            values = map(_as_cell, entry.settings.values())
            figures = (entry.figures.get(name) for name in FIGURES)
            notes = entry.error or " ".join(entry.notes)
            cells = [*values, entry.status, *figures, notes and as_text(notes)]
            writer.writerow([entry.number, entry.seed, *cells])


def _as_cell(value: str) -> float | str:
    if value[0].isalpha():
        return as_text(value)
    return int(value) if value.lstrip("-").isdigit() else float(value)
