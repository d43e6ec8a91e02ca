"""Find the kinds of pack. Each is a `Kind` in a module of this folder."""

from functools import cache

from ..discovery import all_modules
from ..problems import AuthoringError
from .pack import Kind


@cache
def kinds() -> dict[str, Kind]:
    """By their nouns."""
    found = (each for module in all_modules(f"{__package__}") for each in vars(module).values())
    return {each.noun: each for each in found if isinstance(each, Kind)}


def kind_of(noun: str) -> Kind:
    if noun not in kinds():
        raise AuthoringError(f"There are no packs of {noun!r}. Choose from {', '.join(kinds())}.")
    return kinds()[noun]
