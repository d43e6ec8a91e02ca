"""The packs that realistic people are made from: those installed, and those that a look names."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from ....core.cast.makehuman.library import Library
from ....core.problems import AuthoringError
from ...base.lifetimes import ADD_ON
from ...base.packs import PEOPLE, installed_folders


@ADD_ON.own
@lru_cache(6)
def _library(stamped: tuple[tuple[Path, int], ...]) -> Library:
    return Library(folder for folder, _ in stamped)


def _library_in(folders: Sequence[Path]) -> Library:
    """A pack that is installed again is read again."""
    return _library(tuple((folder, folder.stat().st_mtime_ns) for folder in folders))


def usable_packs() -> tuple[str, ...]:
    """The names of all that are installed, or none if a person cannot be made from them."""
    folders = installed_folders(PEOPLE)
    return () if _library_in(folders).missing else tuple(folder.name for folder in folders)


def library_of(names: Sequence[str]) -> Library:
    """Of these packs alone, so that installing another changes nobody."""
    installed = {folder.name: folder for folder in installed_folders(PEOPLE)}
    if missing := [name for name in names if name not in installed]:
        other = "press Use Installed Packs" if usable_packs() else "change the Look's Kind"
        raise AuthoringError(
            f"Realistic people need packs that are not installed: {', '.join(missing)}. "
            f"Install them, or {other}."
        )
    library = _library_in([folder for name, folder in installed.items() if name in names])
    if library.missing:
        raise AuthoringError(
            f"The packs {', '.join(names)} lack {', '.join(library.missing)}. Get People again."
        )
    return library


def trouble_with(names: Sequence[str]) -> str:
    """Why nobody can be made from these packs, if so. Generated people name none."""
    try:
        if names:
            library_of(names)
    except AuthoringError as error:
        return str(error)
    return ""


def damage_in(names: Sequence[str]) -> list[str]:
    """Notes of the files of these packs that have been found damaged so far."""
    files = library_of(names).left_out
    return [f"Nobody wears '{path}'. {why} Install its pack again." for path, why in files.items()]
