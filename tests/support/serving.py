"""Servers and clients for tests: each on loopback, at a port that the system chose."""

import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from commands import COMMAND, process
from ivihumans import client

ROOT = Path(__file__).parent.parent.parent


class Party:
    """A served run and its clients in one process, which take it in turns to poll."""

    def __init__(self, run):
        self.run, self.clients = run, []

    def poll(self):
        for each in self.clients:
            with suppress(client.Disconnected):
                each.poll()

    def until(self, condition):
        """Time stands still."""
        self.run.wait(20, until=lambda: self.poll() or condition())
        assert condition(), "waited in vain"

    def advance(self, seconds):
        """As fast as it goes, with all that was sent before it heard, and all told after."""
        for _ in range(round(seconds * 24)):
            self.settle()
            self.run._due = 0.0
            self.run.advance(1 / 24, until=self.poll)
        self.settle()

    def settle(self):
        for _ in range(2):
            self.poll()
            self.run.wait(0)
        self.poll()

    def knock(self, name=None, role="mind", token=None):
        self.clients.append(
            client.Client(self.run.address, token or self.run.token, name=name, role=role)
        )
        return self.clients[-1]

    def join(self, name=None, role="mind", **take):
        joined = self.knock(name, role)
        self.until(lambda: joined.name and (role == "mind" or joined.world.step >= 0))
        if take:
            assert self.ask(joined, "take", **take) == "done"
        return joined

    def ask(self, who, kind, **fields):
        """The reason, or else the outcome, of a request that needs no step."""
        number = who.send(kind, **fields)
        self.until(lambda: answer(who, number))
        return answer(who, number)

    def ending(self, who):
        """The close code and the reason that a client gets."""
        self.until(lambda: who._link.ending)
        return who._link.ending


def answer(who, number):
    found = (each["reason"] or each["outcome"] for each in who.results if each["id"] == number)
    return next(found, None)


def latest(who):
    """A mind's percepts, with all that it has heard since the last call."""
    percepts, who._percepts = who._percepts, None
    return percepts


@contextmanager
def party(seconds=60, **options):
    """Leaving the block stores the take so far, if there is any."""
    from ivihumans import api

    run = api.serve(seconds, port=0, **options)
    gathered = Party(run)
    try:
        yield gathered
        for each in gathered.clients:
            each._link.socket.close()
        if run.time > 0 and run.take is None:
            run.finish()
    finally:
        run.cancel()


@contextmanager
def command_server(file, output, *options, command=COMMAND):
    """`ivihumans serve` in a process of its own. Gives that, the address and the token."""
    arguments = ("serve", file, "--output", output, "--port", 0, *options)
    with process(*command, *arguments, stdout=subprocess.PIPE) as server:
        invitation = next(line for line in server.stdout if line.startswith("ws://"))
        yield server, *invitation.split()


def command_from_window(blender):
    """The `ivihumans` command for a story, whose Blender is a program and has no such script."""
    start = (
        # It dies with this process, even in a crash.
        "import ctypes; ctypes.CDLL(None).prctl(1, 9); "
        f"import sys; sys.path += {sys.path!r}; import window; "
        f"window._load_add_on(window.Path({str(ROOT)!r})); "
        "from ivihumans.ivihumans_addon.cli import main; main(sys.argv[sys.argv.index('--') + 1 :])"
    )
    return (blender, "-b", "--factory-startup", "--python-expr", start, "--")


def within(seconds):
    """An `until` that fails the test, in place of one that would wait for ever."""
    deadline = time.monotonic() + seconds

    def check():
        assert time.monotonic() < deadline, "waited in vain"

    return check
