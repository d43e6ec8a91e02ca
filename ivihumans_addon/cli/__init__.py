"""The `ivihumans` command. `film.py` and each feature's `commands.py` declare its commands.

Blender is imported only once a command has been read, so that help and mistakes answer at once.
"""

import argparse
import signal
from collections.abc import Sequence

from ..core.discovery import modules_named
from ..core.problems import AuthoringError
from . import film
from .console import say

FAILED = 1  # argparse itself exits with 2, for a command that it cannot read.
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="ivihumans", description="Simulate, bake and render virtual humans in Blender."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (film, *modules_named("commands", __name__)):
        module.declare(commands)
    options = parser.parse_args(arguments)
    # So that the processes that it started end too.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        options.run(options)
    except (AuthoringError, OSError) as error:
        say(f"ivihumans: {error}")
        return FAILED
    except KeyboardInterrupt:
        say("\nivihumans: interrupted")
        return INTERRUPTED
    finally:
        signal.signal(signal.SIGTERM, before)
    return 0
