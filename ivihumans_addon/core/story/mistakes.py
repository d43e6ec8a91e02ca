"""Gathering a story's mistakes, so that its author sees them all at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..problems import AuthoringError

_MOST = 20


class StoryError(AuthoringError):
    def __init__(self, mistakes: list[str]) -> None:
        more = f" Check Story lists {len(mistakes) - 1} more." if len(mistakes) > 1 else ""
        super().__init__(mistakes[0] + more)
        self._mistakes = mistakes

    @property
    def mistakes(self) -> list[str]:
        return self._mistakes


class Mistakes:
    def __init__(self) -> None:
        self._found: list[str] = []

    @contextmanager
    def at(self, origin: str) -> Iterator[None]:
        """An `AuthoringError` ends the block, and is noted with where it was written."""
        try:
            yield
        except AuthoringError as error:
            self.add(origin, str(error))

    def add(self, origin: str, text: str) -> None:
        if (mistake := f"{origin}: {text}") not in self._found:
            self._found.append(mistake)
        if len(self._found) == _MOST:
            self.raise_any()

    def raise_any(self) -> None:
        if self._found:
            raise StoryError(self._found) from None
