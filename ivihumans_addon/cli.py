"""The `ivihumans` command: `demo`, `bake`, `render`, `serve` and `drive`.

Blender is imported only once a command has been read, so that help and mistakes answer at once.
"""

import argparse
import re
import shlex
import signal
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from . import demos
from .core.net import protocol
from .core.problems import AuthoringError

FAILED = 1  # argparse itself exits with 2, for a command that it cannot read.
INTERRUPTED = 130


class _Meter:
    """Progress on standard error: one changing line on a terminal, and a line a tenth in a log."""

    def __init__(self, stage: str) -> None:
        self._stage = stage
        self._live = sys.stderr.isatty()
        self._first: tuple[float, float] | None = None  # time and fraction
        self._step = -1

    def __call__(self, fraction: float) -> None:
        step = int(fraction * (100 if self._live else 10))
        if step == self._step:
            return
        self._step = step
        line = f"{self._stage} [{'#' * int(fraction * 20):20}] {fraction:4.0%}"
        # From the first advance, since what comes before it is mostly starting up.
        if self._first and self._first[1] < fraction < 1:
            pace = (time.monotonic() - self._first[0]) / (fraction - self._first[1])
            line += "  {}:{:02} left".format(*divmod(round(pace * (1 - fraction)), 60))
        elif fraction > 0:
            self._first = time.monotonic(), fraction
        # The cursor waits at the start, where any other message can overwrite the line.
        _say(f"{line:60}" if self._live else line, "\r" if self._live and fraction < 1 else "\n")


def _say(message: str, end: str = "\n") -> None:
    print(message, end=end, file=sys.stderr, flush=True)


def _start_blender(blend: Path | None) -> None:
    """Blender with the add-on, on an empty file or on this one, whose scripts do not run."""
    import bpy

    from .. import register

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    register()
    if blend:
        try:
            bpy.ops.wm.open_mainfile(filepath=str(blend.absolute()), use_scripts=False)
        except RuntimeError as error:
            raise AuthoringError(str(error).removeprefix("Error: ").strip()) from error


def _simulate_and_save(output: Path, seconds: float | None, seed: int | None) -> None:
    from . import api
    from .blender.render import make_writable

    make_writable(output.parent)
    _say("Reading the scene. The first run also compiles, for about a minute.")
    take = api.simulate(seconds=seconds, seed=seed, progress=_Meter("Simulating"))
    _say("Baking")
    api.bake(take)
    _save(output)


def _save(output: Path) -> None:
    import bpy

    if bpy.app.autoexec_fail:
        _say(f"Scripts in the file were not run: {bpy.app.autoexec_fail_message}.")
    try:
        # Blender writes beside the output and then renames, so an earlier one stays whole.
        bpy.ops.wm.save_as_mainfile(filepath=str(output.absolute()), compress=True)
    except RuntimeError as error:
        raise AuthoringError(f"Cannot save '{output}': {str(error).strip()}") from error
    _say(f"Wrote {output}")


def _film(blend: Path, output: Path, options: argparse.Namespace) -> None:
    from .blender.render import Movie, Progress

    meter, told = _Meter("Rendering"), []

    def show(progress: Progress) -> None:
        for note in progress.notes[len(told) :]:
            _say(note)
            told.append(note)
        if progress.total:
            meter(progress.fraction)

    movie = Movie.of_file(blend, output, options.quality.upper(), options.size, options.frames)
    try:
        movie.wait(show)
    except KeyboardInterrupt:
        again = ["render", str(blend), "--output", str(output), "--quality", options.quality]
        again += ["--size", "{}x{}".format(*options.size)] if options.size else []
        again += ["--frames", "{}-{}".format(*options.frames)] if options.frames else []
        _say(f"\nTo go on from here: ivihumans {shlex.join(again)}")
        raise
    _say(f"Wrote {output}")


def _demo(options: argparse.Namespace) -> None:
    blend = options.output / f"{options.name}.blend"
    _say(f"Building the {options.name}")
    _start_blender(None)
    demos.build(options.name)
    _simulate_and_save(blend, seconds=None, seed=None)
    if not options.no_render:
        _film(blend, blend.with_suffix(".mp4"), options)


def _open_for_output(options: argparse.Namespace) -> None:
    _check_files(options.file, options.output)
    if options.output.suffix.lower() != ".blend" or options.output.is_dir():
        raise AuthoringError(f"'{options.output}' cannot be the output: name a .blend file.")
    _start_blender(options.file)


def _bake(options: argparse.Namespace) -> None:
    _open_for_output(options)
    _simulate_and_save(options.output, options.seconds, options.seed)


def _serve(options: argparse.Namespace) -> None:
    _open_for_output(options)
    from . import api
    from .drivers.server import served_take, spool_beside

    take = served_take(options, _say)
    _save(options.output)
    spool_beside(options.output).unlink(missing_ok=True)
    if options.bake:
        _say("Baking")
        api.bake(take)
        _save(options.output)


def _render(options: argparse.Namespace) -> None:
    _check_files(options.file, options.output)
    _film(options.file, options.output, options)


def _drive_board(options: argparse.Namespace) -> None:
    from .core.sketch.camera_file import usual_camera_file
    from .drivers.board import drive_board

    output = options.output or usual_camera_file()
    if not 0 < options.rate <= 240:
        raise AuthoringError("The rate must be more than 0 and at most 240 pictures a second.")
    source = (
        int(options.source) if re.fullmatch("[0-9]{1,3}", options.source) else Path(options.source)
    )
    if isinstance(source, Path):
        _check_files(source, output)
    drive_board(source, output, options.size, options.rate, _say)


def _drive_bvh(options: argparse.Namespace) -> None:
    from .drivers.performing import bvh_command

    bvh_command(options, _say)


def _drive_face(options: argparse.Namespace) -> None:
    from .drivers.performing import face_command

    face_command(options, _say)


def _check_files(source: Path, output: Path) -> None:
    if not source.is_file():
        raise AuthoringError(f"There is no file '{source}'.")
    if output.exists() and output.samefile(source):
        raise AuthoringError(f"The output would replace the input '{source}': name another file.")


def _pair(separator: str, example: str) -> Callable[[str], tuple[int, int]]:
    def parse(text: str) -> tuple[int, int]:
        if match := re.fullmatch(f"([0-9]+){separator}([0-9]+)", text):
            return int(match[1]), int(match[2])
        raise argparse.ArgumentTypeError(f"'{text}' should look like {example}")

    return parse


def _add_movie_options(command: argparse.ArgumentParser, quality: str) -> None:
    command.add_argument(
        "--quality",
        choices=("draft", "scene", "finished"),
        default=quality,
        help=f"Workbench, the scene's own settings, or Cycles (default: {quality})",
    )
    command.add_argument("--size", type=_pair("x", "1280x720"), metavar="WxH", help="in pixels")
    command.add_argument(
        "--frames", type=_pair("-", "1-48"), metavar="FIRST-LAST", help="a part of the scene"
    )


def _add_server_options(serve: argparse.ArgumentParser) -> None:
    serve.add_argument("file", type=Path, metavar="FILE.blend")
    serve.add_argument("--output", type=Path, required=True, metavar="OUT.blend")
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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ivihumans", description="Simulate, bake and render virtual humans in Blender."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable[..., None], summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(run=run)
        return added

    demo = command("demo", _demo, "Build, bake and film a demo, as NAME.blend and NAME.mp4")
    demo.add_argument("name", nargs="?", choices=demos.DEMOS, default="diner")
    demo.add_argument("--output", type=Path, default=Path(), metavar="DIR", help="default: here")
    demo.add_argument("--no-render", action="store_true", help="write only the .blend file")
    _add_movie_options(demo, "draft")

    bake = command("bake", _bake, "Simulate a file's scene, and save it baked as another file")
    bake.add_argument("file", type=Path, metavar="FILE.blend")
    bake.add_argument("--output", type=Path, required=True, metavar="OUT.blend")
    bake.add_argument("--seconds", type=float, metavar="S", help="default: the frame range")
    bake.add_argument("--seed", type=int, metavar="N", help="default: the scene's")

    render = command("render", _render, "Film a file's scene. Run it again to resume")
    render.add_argument("file", type=Path, metavar="FILE.blend")
    render.add_argument("--output", type=Path, required=True, metavar="OUT.mp4")
    _add_movie_options(render, "scene")

    summary = "Host a file's scene for guests and remote minds, and save it with the take"
    _add_server_options(command("serve", _serve, summary))

    summary = "Feed Blender from a device"
    drive = commands.add_parser("drive", help=summary, description=summary)
    summary = "Read a webcam over a whiteboard, or a video of one, for the Camera source"
    devices = drive.add_subparsers(required=True, metavar="DEVICE")
    board = devices.add_parser("board", help=summary, description=summary)
    board.set_defaults(run=_drive_board)
    board.add_argument("source", nargs="?", default="0", help="a camera's number, or a video file")
    board.add_argument(
        "--output", type=Path, metavar="FILE.jpg", help="default: ~/.cache/ivihumans/board.jpg"
    )
    board.add_argument(
        "--size",
        type=_pair("x", "1280x720"),
        default=(1280, 720),
        metavar="WxH",
        help="of a camera",
    )
    board.add_argument("--rate", type=float, default=15, help="pictures a second (default: 15)")
    _add_performers(devices)
    return parser


def _add_performers(devices: Any) -> None:
    def device(name: str, run: Callable[..., None], summary: str) -> argparse.ArgumentParser:
        added = devices.add_parser(name, help=summary, description=summary)
        added.set_defaults(run=run)
        added.add_argument("--agent", metavar="NAME", help="default: a free avatar")
        address = f"ws://127.0.0.1:{protocol.USUAL_PORT}"
        hint = f"of the host, whose token is in {protocol.TOKEN_VARIABLE} (default: {address})"
        added.add_argument("--address", default=address, help=hint)
        added.add_argument("--loop", action="store_true", help="play a file again and again")
        return added

    bvh = device("bvh", _drive_bvh, "Play a BVH file on a served agent, as a live stream")
    bvh.add_argument("file", type=Path, metavar="FILE.bvh")
    bvh.add_argument("--parts", help="such as torso,head,left_arm (default: all eight)")
    bvh.add_argument(
        "--message",
        choices=("transforms", "floats", "shorts", "bytes", "effectors", "state"),
        default="shorts",
        help="the kind of posture message (default: shorts, which are two-byte joint angles)",
    )
    hint = "of dead reckoning; 0 sends every frame (default: 0.04)"
    bvh.add_argument("--tolerance", type=float, default=0.04, metavar="METRES", help=hint)
    bvh.add_argument("--weight", type=float, default=1.0, help="against the agent's own motion")

    face = device("face", _drive_face, "Drive a served agent's face from a camera or a file")
    hint = "a camera's number, a video, a WAV file of speech, or a smiley (default: 0)"
    face.add_argument("source", nargs="?", default="0", help=hint)
    face.add_argument(
        "--kind",
        choices=("parameters", "video", "speech", "expression"),
        default="parameters",
        help="what is sent (default: parameters, tracked from the video)",
    )
    hint = "for video: a picture of the set with nobody in it"
    face.add_argument("--background", type=Path, metavar="FILE.png", help=hint)
    face.add_argument("--seconds", type=float, default=3.0, help="of an expression (default: 3)")


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the renderer ends too.
    try:
        options.run(options)
    except (AuthoringError, OSError) as error:
        _say(f"ivihumans: {error}")
        return FAILED
    except KeyboardInterrupt:
        _say("\nivihumans: interrupted")
        return INTERRUPTED
    return 0
