"""Hosting the open file's scene with no window."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ...blender.features.net.hosting import LOOPBACK
from ...blender.features.net.serving import serve
from ...core.net.protocol import TOKEN_VARIABLE
from ...core.take import Take


def drive_server(
    seconds: float,
    seed: int | None,
    interface: str,
    spool: Path,
    say: Callable[[str], object],
    **hosting: Any,
) -> Take:
    """Until the time is up, or Ctrl+C. `hosting` are further options of `serve`."""
    if interface != LOOPBACK:
        bpy.context.preferences.system.use_online_access = True  # Asking for it is the consent.
    token = os.environ.get(TOKEN_VARIABLE) or None
    say("Reading the scene")
    run = serve(seconds, seed, interface=interface, token=token, spool=spool, **hosting)
    with run, _interruptions() as interrupted:
        print(run.address if token else f"{run.address} {run.token}", flush=True)
        say("Listening. Ctrl+C finishes the take.")

        def report() -> bool:
            for note in run.notes():
                say(note)
            return bool(interrupted)

        run.advance(seconds + 1, until=report)
        report()
        return run.finish()


@contextmanager
def _interruptions() -> Iterator[list[int]]:
    """They are noted, so that the step under way is finished."""
    noted: list[int] = []
    kinds = (signal.SIGINT, signal.SIGTERM)
    before = [signal.signal(kind, lambda number, _frame: noted.append(number)) for kind in kinds]
    try:
        yield noted
    finally:
        for kind, handler in zip(kinds, before, strict=True):
            signal.signal(kind, handler)
