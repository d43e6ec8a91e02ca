"""Hosting the open file's scene with no window, for `ivihumans serve`."""

import os
import signal
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy

from ..blender.net.avatars import add_avatar
from ..blender.net.hosting import LOOPBACK
from ..blender.net.recovering import recover_take
from ..blender.net.serving import serve
from ..blender.render import make_writable
from ..blender.runs.run import warnings_in
from ..core.net.protocol import MOST_CLIENTS, TOKEN_VARIABLE
from ..core.problems import AuthoringError
from ..core.take import Take


def spool_beside(output: Path) -> Path:
    return output.with_name(f"{output.name}.take")


def served_take(options: Namespace, say: Callable[[str], None]) -> Take:
    spool = spool_beside(options.output)
    if not 0 <= options.avatars <= MOST_CLIENTS:
        raise AuthoringError(f"Add from 0 to {MOST_CLIENTS} avatars, not {options.avatars}.")
    make_writable(options.output.parent)
    for _ in range(options.avatars):
        add_avatar()
    if not options.recover and spool.exists():
        raise AuthoringError(f"'{spool}' holds an unfinished take. Add --recover, or delete it.")
    take = recover_take(spool) if options.recover else _serve(options, spool, say)
    for warning in warnings_in(take.events):
        say(warning)
    say(f"Recorded a take of {take.seconds:.1f} s.")
    return take


def _serve(options: Namespace, spool: Path, say: Callable[[str], None]) -> Take:
    if options.listen != LOOPBACK:
        bpy.context.preferences.system.use_online_access = True  # Asking for it is the consent.
    names = ("port", "lockstep", "wait_for", "patience", "most_clients")
    settings = {name: getattr(options, name) for name in names}
    token = os.environ.get(TOKEN_VARIABLE) or None
    say("Reading the scene. The first run also compiles, for about a minute.")
    run = serve(
        options.seconds,
        options.seed,
        interface=options.listen,
        token=token,
        spool=spool,
        **settings,
    )
    with run, _interruptions() as interrupted:
        print(run.address if token else f"{run.address} {run.token}", flush=True)
        say("Listening. Ctrl+C finishes the take.")

        def report() -> bool:
            for note in run.notes():
                say(note)
            return bool(interrupted)

        run.advance(options.seconds + 1, until=report)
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
