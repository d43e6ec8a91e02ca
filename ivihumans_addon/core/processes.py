"""Start worker processes, stop them, and let each notice that its parent has gone.

A worker's standard input is a pipe that only its parent holds. Every system closes it when the
parent ends, however that happens. The parent's id would not do: on Windows it never changes.
"""

import os
import select
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

Process = subprocess.Popen[bytes]

_ENTRY = Path(__file__).with_name("worker_entry.py")


def start_worker(
    module: str,
    *arguments: str | Path,
    log: Path,
    folder: Path | None = None,
    blender: str = "",
    variables: Mapping[str, str] | None = None,
) -> Process:
    """Call `main(*arguments)` of one of our modules, in a new process that works in `folder`.

    `blender` is `bpy.app.binary_path`, for a module that needs bpy. That is empty where Blender
    is itself a Python module.
    """
    python = [sys.executable, "-P", _ENTRY]
    command = [blender, "--background", "--python", _ENTRY] if blender else python
    # An extension's wheels are on no path that a new Python knows. Blender's own scripts are
    # left out, since their `bpy` folder would hide the module.
    paths = [each for each in sys.path if each and not Path(each, "bpy_extras").is_dir()]
    with log.open("ab") as output:
        return subprocess.Popen(
            [*command, "--", module, *arguments],
            cwd=folder,
            env={**os.environ, **(variables or {}), "PYTHONPATH": os.pathsep.join(paths)},
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def stop_worker(process: Process) -> None:
    """At once, unless it has already ended."""
    with process:
        process.kill()


def leave_if_orphaned(*_: object) -> None:
    """For a worker to call between steps, or as a callback. It ends without cleaning up."""
    if _is_input_closed():
        os._exit(1)


def _is_input_closed() -> bool:
    if sys.platform != "win32":
        return bool(select.select([0], [], [], 0)[0])
    import _winapi

    try:
        _winapi.PeekNamedPipe(_winapi.GetStdHandle(_winapi.STD_INPUT_HANDLE))
    except BrokenPipeError:
        return True
    return False
