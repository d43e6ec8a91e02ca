"""The command `serve`."""

from argparse import Namespace
from typing import Any

from ...core.net import protocol
from ...core.problems import AuthoringError
from .. import session
from ..arguments import add_command, add_files
from ..console import say

_HOSTING = ("port", "lockstep", "wait_for", "patience", "most_clients")


def declare(commands: Any) -> None:
    summary = "Host a file's scene for guests and remote minds, and save it with the take"
    serve = add_command(commands, "serve", _serve, summary)
    add_files(serve, "OUT.blend")
    serve.add_argument("--seed", type=int, metavar="N", help="default: the scene's")
    for flag, kind, default, name, meaning in (
        ("--seconds", float, 600.0, "S", "unless Ctrl+C finishes it sooner"),
        ("--listen", str, "127.0.0.1", "ADDRESS", "0.0.0.0 lets in other computers"),
        ("--port", int, protocol.USUAL_PORT, "N", "0 is any that is free"),
        ("--avatars", int, 0, "N", "avatars to add for guests"),
        ("--wait-for", int, 0, "N", "clients that must be ready before time starts"),
        ("--patience", float, protocol.PATIENCE, "S", "for which a client may be silent"),
        ("--most-clients", int, protocol.MOST_CLIENTS, "N", "more are turned away"),
    ):
        described = f"{meaning} (default: {default})"
        serve.add_argument(flag, type=kind, default=default, metavar=name, help=described)
    for flag, meaning in (
        ("--lockstep", "wait for each remote mind's answer, so that the run can be repeated"),
        ("--bake", "bake the take as well"),
        ("--recover", "do not serve: save what the same command had recorded when it died"),
    ):
        serve.add_argument(flag, action="store_true", help=meaning)


def _serve(options: Namespace) -> None:
    spool = options.output.parent / f"{options.output.name}.take"
    if not 0 <= options.avatars <= protocol.MOST_CLIENTS:
        raise AuthoringError(
            f"Add from 0 to {protocol.MOST_CLIENTS} avatars, not {options.avatars}."
        )
    if not options.recover and spool.exists():
        raise AuthoringError(f"'{spool}' holds an unfinished take. Add --recover, or delete it.")
    session.open_for_output(options.file, options.output)
    from ... import api
    from ...blender.pipeline.runs.run import warnings_in
    from ...drivers.net.server import drive_server

    session.compile_kernels()
    for _ in range(options.avatars):
        api.add_avatar()
    if options.recover:
        take = api.recover_take(spool)
    else:
        hosting = {name: getattr(options, name) for name in _HOSTING}
        take = drive_server(options.seconds, options.seed, options.listen, spool, say, **hosting)
    for warning in warnings_in(take.events):
        say(warning)
    say(f"Recorded a take of {take.seconds:.1f} s.")
    try:
        session.save(options.output)
    except AuthoringError:
        say(f"What was recorded stays in '{spool}'. The same command with --recover saves it.")
        raise
    if options.bake:
        session.bake_and_save(options.output)
    spool.unlink(missing_ok=True)
