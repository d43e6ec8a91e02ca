"""`AuthoringError`, the one error that authors read, and gathering such errors for a check.

Code that reads a scene stops at its first mistake. Inside `gathering`, the same code notes each
mistake and goes on, wherever it says that it can with `skipping` or `refuse`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple


class AuthoringError(ValueError):
    """Something in the scene or the input needs mending. The message names it and the mend."""

    def __init__(self, message: str, subject: object = None) -> None:
        """`subject` is what needs the mending: a Blender object, or a part of a scenario."""
        super().__init__(message)
        self.subject = subject

    @property
    def mistakes(self) -> list[str]:
        """Each of those that the message stands for."""
        return [str(self)]


class Finding(NamedTuple):
    message: str
    subject: object
    stops: bool  # a run, a bake or a render. Otherwise it would only look wrong


_findings: ContextVar[list[Finding] | None] = ContextVar("findings", default=None)


@contextmanager
def gathering() -> Iterator[list[Finding]]:
    findings: list[Finding] = []
    token = _findings.set(findings)
    try:
        yield findings
    finally:
        _findings.reset(token)


def is_gathering() -> bool:
    return _findings.get() is not None


@contextmanager
def skipping(subject: object = None, stops: bool = True) -> Iterator[None]:
    """While gathering, an `AuthoringError` is noted and ends only this block."""
    try:
        yield
    except AuthoringError as error:
        if (findings := _findings.get()) is None:
            raise
        about = subject if error.subject is None else error.subject
        findings += [Finding(message, about, stops) for message in error.mistakes]


def refuse(message: str, subject: object = None) -> None:
    """Raise an `AuthoringError`. While gathering, note it and return."""
    with skipping():
        raise AuthoringError(message, subject)


def all_of(*readers: Callable[[], Any]) -> list[Any]:
    """What each returns, where all are needed. While gathering, each one's mistake is noted."""
    for read in readers if is_gathering() else ():
        with skipping():
            read()
    return [read() for read in readers]


def doubt(message: str, subject: object = None) -> None:
    """While gathering, note what stops nothing but would look wrong."""
    if (findings := _findings.get()) is not None:
        findings.append(Finding(message, subject, stops=False))
