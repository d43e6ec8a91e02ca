"""The ledger of a batch folder's takes. A take keeps its number for good, and is made once."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ..blender.features.batch.take_files import take_path
from ..core.files import replacing
from ..core.problems import AuthoringError

FORMAT_VERSION = 1


@dataclass(eq=False)
class LedgerEntry:
    number: int
    key: str  # a digest of all that decides the take
    seed: int
    settings: dict[str, str]
    figures: dict[str, Any] = field(default_factory=dict)  # none until it is recorded
    notes: list[str] = field(default_factory=list)
    error: str = ""

    @property
    def status(self) -> str:
        return "failed" if self.error else "done" if self.figures else "not run"


def strip_path(folder: Path, number: int) -> Path:
    return take_path(folder, number).with_suffix(".jpg")


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, take_path(folder, 1).with_name("ledger.json")
        self._entries = {entry.key: entry for entry in self._read()}
        self._last = max((entry.number for entry in self._entries.values()), default=0)

    def entry(self, key: str, seed: int, settings: dict[str, str]) -> LedgerEntry:
        while key not in self._entries:
            self._last += 1
            if not take_path(self._folder, self._last).exists():
                self._entries[key] = LedgerEntry(self._last, key, seed, settings)
        self._entries[key].settings = settings  # in the order that they are given now
        return self._entries[key]

    def is_done(self, entry: LedgerEntry) -> bool:
        files = (take_path(self._folder, entry.number), strip_path(self._folder, entry.number))
        if not all(path.is_file() for path in files):
            entry.figures = {}
        return entry.status == "done"

    def save(self) -> None:
        stored = {"version": FORMAT_VERSION, "takes": list(map(asdict, self._entries.values()))}
        with replacing(self._path) as partial:
            partial.write_text(json.dumps(stored), encoding="utf-8")

    def _read(self) -> list[LedgerEntry]:
        if not self._path.exists():
            return []
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["version"] <= FORMAT_VERSION:
                return [LedgerEntry(**each) for each in stored["takes"]]
        except (ValueError, LookupError, TypeError) as error:
            raise AuthoringError(
                f"'{self._path}' is damaged. Delete it: the takes beside it stay."
            ) from error
        raise AuthoringError(f"'{self._folder}' is a newer IViHumans' batch. Name another folder.")
