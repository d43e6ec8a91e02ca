"""Running the `ivihumans` program, and others, in processes of their own."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

MAIN = "from ivihumans.ivihumans_addon.cli import main; raise SystemExit(main())"
COMMAND = [sys.executable, "-c", MAIN]


def run(*command, code=0, **options):
    """Checks the exit code, and returns all that was printed."""
    done = subprocess.run(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )
    assert done.returncode == code and "Traceback" not in done.stdout, done.stdout
    return done.stdout


@contextmanager
def process(*command, token=None, **options):
    """It is killed at the end of the block."""
    environment = os.environ | ({"IVIHUMANS_TOKEN": token} if token else {})
    with subprocess.Popen(list(map(str, command)), env=environment, text=True, **options) as child:
        try:
            yield child
        finally:
            child.kill()


def has_ended(other):
    """Of a psutil process, which may be an orphan that nobody has cleared away."""
    import psutil  # The window's Python, which imports this module too, lacks it.

    try:
        return other.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_for(condition, running=None, seconds=600):
    """What `condition` gives once that is true, while a process is still running."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        assert running is None or running.poll() is None, "it has ended"
        time.sleep(0.01)
    return found
