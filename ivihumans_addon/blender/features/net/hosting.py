"""Serving the scene's run. It listens from when it is asked to until the run ends."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any

import bpy

from ....core.net.host import Host, Pacing
from ....core.net.protocol import MOST_CLIENTS, PATIENCE, Breach
from ....core.net.requests import TOKEN
from ....core.net.server import Server
from ....core.problems import AuthoringError
from ....core.take.spool import Spool
from ....core.world.events import Event
from ....core.world.stage import Inputs
from ...base.arguments import check_ranges
from ...base.drawing import redraw_viewports
from ...base.lifetimes import OPEN_FILE, Slot, stop_timer
from ...pipeline.runs.run import Run, live_run
from .access import require_access
from .moving import GuestMoves, piece_colours
from .recovering import new_spool_path
from .settings import HostSettings

LOOPBACK = "127.0.0.1"
_SHORTEST_TOKEN = 8
_POLL = 0.01  # seconds
_WRITE_EVERY = 2.0  # seconds, by the clock or in the run, of which a crash loses the last
_WRITING_SHARE = 0.1  # of the time, at most

_current = OPEN_FILE.own(Slot["Hosting | None"](None))


def current_hosting() -> "Hosting | None":
    return _current.value


def is_serving() -> bool:
    """Also while the run is being prepared, so that a feature can make ready for clients."""
    return bool(_current.value)


class Hosting:
    host: "Host"  # once the run has begun

    def __init__(
        self,
        *,
        port: int,
        interface: str = LOOPBACK,
        token: str | None = None,
        lockstep: bool = False,
        wait_for: int = 0,
        patience: float = PATIENCE,
        most_clients: int = MOST_CLIENTS,
        spool: str | os.PathLike[str] | None = None,
    ) -> None:
        limits = {"patience": patience, "most_clients": most_clients, "wait_for": wait_for}
        check_ranges(HostSettings, "The server", port=port, **limits)
        if wait_for > most_clients:
            raise AuthoringError(
                f"The server takes {most_clients} clients, so {wait_for} cannot come."
            )
        if spool and Path(spool).exists():
            raise AuthoringError(f"'{spool}' holds an unfinished take. Recover it, or delete it.")
        require_access(interface)
        self._pacing = Pacing(bool(lockstep), max(int(wait_for), bool(lockstep)))
        path = Path(spool) if spool else new_spool_path(bpy.context.scene)
        self._spool = Spool(path, lasting=bool(spool))
        self.server = Server(_token(token), interface, int(port), int(most_clients), patience)
        self._run: Run | None = None
        self._tick = self._on_timer  # one object, by which the timer is known
        self._shown: object = None

    @contextmanager
    def starting(self) -> Iterator[None]:
        """The run that is made in this block is the one that is served."""
        try:
            if live_run():
                raise AuthoringError("A simulation is running. Finish or cancel it.")
            _current.value = self
            yield
        finally:
            if self._run is None or live_run() is not self._run:
                self._close()

    def attach(self, run: Run) -> None:
        moves, colours = GuestMoves(run.reading), piece_colours(run.reading)
        self.host = Host(self.server, run.simulation, self._pacing, moves.movable, moves, colours)
        self._run, run.may_step, run.spool = run, self._may_step, self._spool
        self._written_at, self._written_to, self._writing = monotonic(), 0.0, 0.0
        run.on_close(self._close)
        run.on_close(self._wind_up)
        bpy.app.timers.register(self._tick, first_interval=_POLL)

    def add_inputs(self, _context: Any, inputs: "Inputs") -> "Inputs":
        return replace(inputs, messages=(*inputs.messages, *self.host.messages()))

    def _may_step(self) -> bool:
        self.poll()
        return self.host.may_step()

    def poll(self) -> None:
        assert self._run
        self.host.poll()
        waited = monotonic() - self._written_at
        recorded = self._run.simulation.time - self._written_to
        due = recorded > 0 and max(waited, recorded) >= _WRITE_EVERY
        if due and waited * _WRITING_SHARE >= self._writing:
            self._write()

    def _write(self) -> None:
        run, began, faulty = self._run, monotonic(), self._spool.fault
        assert run
        for scene in (each for each in bpy.data.scenes if each.session_uid == run.scene_uid):
            run.write_out(scene)
        self._written_at, self._written_to = monotonic(), run.simulation.time
        self._writing = self._written_at - began
        if self._spool.fault != faulty:
            run.simulation.events.append(Event(self._written_to, "", "problem", self._spool.fault))

    def _on_timer(self) -> float:
        self.poll()
        host = self.host
        state = (host.clients(), host.arrived)
        if state != self._shown:
            self._shown = state
            redraw_viewports()
        return _POLL

    def _wind_up(self) -> None:
        self.host.poll()
        self._write()

    def _close(self) -> None:
        if _current.value is self:
            _current.clear()
        stop_timer(self._tick)
        self.server.close("The run has ended.")


def _token(given: str | None) -> str:
    if given is None:
        return secrets.token_hex(16)
    with suppress(Breach):
        if len(TOKEN(given)) >= _SHORTEST_TOKEN and given == given.strip():
            return given
    raise AuthoringError(
        f"A token is {_SHORTEST_TOKEN} to 256 characters, with no space at its ends."
    )
