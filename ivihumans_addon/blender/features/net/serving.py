"""`api.serve`: host a run and step it from a script."""

import os
from collections.abc import Callable
from time import monotonic

import bpy

from ....core.net.forms import Message
from ....core.net.protocol import CONTROLS, MOST_CLIENTS, PATIENCE, USUAL_PORT
from ....core.problems import AuthoringError
from ....core.world.clock import STEP, STEPS_PER_SECOND
from ...base.arguments import finite
from ...base.keywords import stores
from ...pipeline.directing.running import ScriptedRun
from ...pipeline.runs.run import Run
from .hosting import LOOPBACK, Hosting
from .settings import HostSettings

_MOST_BEHIND = 0.25  # seconds. A slow scene falls behind the clock, and does not catch up later.
_LONGEST_SLEEP = 0.05


class ServedRun(ScriptedRun):
    """Clients are heard only during `advance` and `wait`."""

    def __init__(self, run: Run, hosting: Hosting) -> None:
        super().__init__(run)
        self._hosting, self._host = hosting, hosting.host
        self.address, self.token = hosting.server.address, hosting.server.token
        self._due = 0.0  # when the next step is, by the clock

    @property
    def clients(self) -> list[Message]:
        """Each one's name, role, agent, control and objects."""
        return self._host.clients()

    @property
    def finished(self) -> bool:
        return self._run.simulation.finished

    def notes(self) -> list[str]:
        """Who has come and gone since the last call, and why."""
        notes = list(self._host.notes)
        self._host.notes.clear()
        return notes

    def advance(self, seconds: float, until: Callable[[], object] = lambda: False) -> None:
        """Step on, by the clock or in lockstep. `until` is asked often, and may end it sooner."""
        self._require_running()
        run, host = self._run, self._host
        steps = round(float(finite(seconds, (), "The time to advance")) * STEPS_PER_SECOND)
        while not self.finished and (run.catching_up or steps > 0) and not until():
            early = self._due - monotonic() if host.in_real_time and not run.catching_up else 0.0
            if early <= 0 and run.may_step():
                steps -= not run.catching_up
                run.step(bpy.context)
                now = monotonic()
                self._due = min(max(self._due, now - _MOST_BEHIND), now) + STEP
            else:
                host.server.wait(min(early, _LONGEST_SLEEP) if early > 0 else _LONGEST_SLEEP)
            self._hosting.poll()

    def wait(self, seconds: float, until: Callable[[], object] = lambda: False) -> None:
        """Hear the clients while time stands still."""
        self._require_running()
        deadline = monotonic() + float(finite(seconds, (), "The time to wait"))
        self._hosting.poll()
        while not until() and (left := deadline - monotonic()) > 0:
            self._host.server.wait(min(left, _LONGEST_SLEEP))
            self._hosting.poll()

    def set_control(self, client: str, control: str) -> None:
        """Switch a client's agent to "autonomous", "guided" or "direct"."""
        self._require_running()
        if control not in CONTROLS:
            raise AuthoringError(f"Control is one of {', '.join(CONTROLS)}, not {control!r}.")
        self._host.set_control(client, control)

    def drop(self, client: str) -> None:
        """Disconnect a client."""
        self._require_running()
        self._host.drop(client)


@stores(HostSettings)
def serve(
    seconds: float | None = None,
    seed: int | None = None,
    *,
    port: int = USUAL_PORT,
    interface: str = LOOPBACK,
    token: str | None = None,
    lockstep: bool = False,
    wait_for: int = 0,
    patience: float = PATIENCE,
    most_clients: int = MOST_CLIENTS,
    spool: str | os.PathLike[str] | None = None,
) -> ServedRun:
    """Start a run as `start_run` does, and host it. The run has its `address` and `token`.

    With `interface` "0.0.0.0" other computers can join. With no `token`, a random one is made. The
    take is written to the file `spool` as it goes, for `recover_take`; that is yours to delete.
    """
    hosting = Hosting(
        port=port,
        interface=interface,
        token=token,
        lockstep=lockstep,
        wait_for=wait_for,
        patience=patience,
        most_clients=most_clients,
        spool=spool,
    )
    with hosting.starting():
        run = Run(bpy.context, seconds, seed, live=True)
    return ServedRun(run, hosting)
