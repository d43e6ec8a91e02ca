"""Keeping authors' names as text in a spreadsheet."""

import re


def as_text(name: str) -> str:
    """With an apostrophe before what a spreadsheet could take for a formula, number or date."""
    # Some locales split cells at a semicolon, quoted or not.
    name = re.sub(r"(?<=[;\t\r\n])(?=[\s\"]*[=+@-])", "'", name)
    plain = name[:1].isalpha() and name.casefold() not in ("true", "false")
    return name if plain and not _looks_like_a_date(name) else f"'{name}"


def _looks_like_a_date(name: str) -> bool:
    word = name.rstrip("0123456789 -/,").casefold()
    months = "january february march april may june july august september october november december"
    return word != name.casefold() and len(word) >= 3 and f" {word}" in f" {months}"
