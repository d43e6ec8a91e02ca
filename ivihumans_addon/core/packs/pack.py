"""What is known of a pack, and of a kind of pack."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .archive import Archive

UNSTATED = "not stated"


@dataclass(frozen=True)
class Pack:
    """A pack of outside assets, installed or on offer. `size` is in bytes."""

    name: str
    title: str
    size: int  # bytes: on disk if it is installed, or else to download
    licence: str = UNSTATED
    credit: str = UNSTATED
    addresses: tuple[str, ...] = ()  # the maker's, then mirrors
    folder: Path | None = None  # where it is installed
    beside: tuple[str, ...] = ()  # if it is no zip: what each further file adds to the address


# What to install from a zip: the pack, and the archive's name for each path inside its folder.
Contents = tuple[Pack, dict[str, str]]


@dataclass
class Kind:
    name: str  # of its folder in a store
    offered: tuple[Pack, ...]
    contents: Callable[[Archive], Contents]
    noun: str = ""  # what its packs hold, as calls and buttons say it: "people"
    about: str = ""  # what the Get button's dialog says above the packs
    terms: str = ""  # and below them, of their licences
    installed: str = "Installed"  # what the panel says afterwards
    loose: str = ""  # the suffix of a file that is a pack with no zip, with those beside it


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB" if size >= 1e7 else f"{max(size / 1e6, 0.1):.1f} MB"
