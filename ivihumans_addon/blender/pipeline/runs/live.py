"""Access to the run that is going on in the viewport."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ....core.problems import AuthoringError
from ...base.lifetimes import OPEN_FILE

if TYPE_CHECKING:
    from .run import Run

_live: list["Run"] = OPEN_FILE.own([])


def live_run() -> "Run | None":
    return _live[0] if _live else None


def require_idle() -> None:
    if live_run():
        raise AuthoringError("A simulation is running in the viewport. Finish or cancel it.")


@contextmanager
def being_live(run: "Run") -> Iterator[None]:
    _live.append(run)
    try:
        yield
    finally:
        _live.clear()


@OPEN_FILE.at_end
def _close() -> None:
    if run := live_run():
        run.close()
