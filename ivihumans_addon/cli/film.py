"""The commands on the way to a film: `demo`, `bake` and `render`."""

import shlex
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import demos
from ..core.files import kept_name, make_writable
from ..core.problems import AuthoringError
from . import session
from .arguments import add_command, add_files, add_movie_options
from .console import Meter, say

if TYPE_CHECKING:
    from ..blender.pipeline.render.worker import Job


def declare(commands: Any) -> None:
    summary = "Build, bake and film a demo, as NAME.blend and NAME.mp4"
    demo = add_command(commands, "demo", _demo, summary)
    demo.add_argument("name", nargs="?", choices=demos.DEMOS, default="diner")
    demo.add_argument("--output", type=Path, default=Path(), metavar="DIR", help="default: here")
    demo.add_argument("--no-render", action="store_true", help="write only the .blend file")
    add_movie_options(demo, "draft")

    summary = "Simulate a file's scene, and save it baked as another file"
    bake = add_command(commands, "bake", _bake, summary)
    add_files(bake, "OUT.blend")
    bake.add_argument("--seconds", type=float, metavar="S", help="default: the frame range")
    bake.add_argument("--seed", type=int, metavar="N", help="default: the scene's")
    hint = "a take from a batch, which is baked without simulating"
    bake.add_argument("--take", type=Path, metavar="TAKE.npz", help=hint)

    render = add_command(commands, "render", _render, "Film a file's scene. Run it again to resume")
    add_files(render, "OUT.mp4")
    add_movie_options(render, "scene")


def _demo(options: Namespace) -> None:
    blend = options.output / f"{options.name}.blend"
    job, movie = movie_job(blend, options), blend.with_suffix(".mp4")
    make_writable(options.output)
    say(f"Building the {options.name}")
    session.start_blender(None)
    session.compile_kernels()
    demos.build(options.name)
    _simulate(seconds=None, seed=None)
    session.bake_and_save(blend, kept_name(blend) if blend.exists() else None)
    if options.no_render:
        return
    try:
        finish_movie(job, movie)
    except (KeyboardInterrupt, AuthoringError):
        again = ["render", str(blend), "--output", str(movie), "--quality", options.quality]
        again += ["--size", "{}x{}".format(*options.size)] if options.size else []
        again += ["--frames", "{}-{}".format(*options.frames)] if options.frames else []
        say(f"\nTo go on from here: ivihumans {shlex.join(again)}")
        raise


def _bake(options: Namespace) -> None:
    if options.take and (options.seconds, options.seed) != (None, None):
        raise AuthoringError("A take has its own seconds and seed: give them or --take, not both.")
    session.open_for_output(options.file, options.output)
    from .. import api

    session.compile_kernels()
    if options.take:
        api.load_take(options.take)
    else:
        _simulate(options.seconds, options.seed)
    session.bake_and_save(options.output)


def _simulate(seconds: float | None, seed: int | None) -> None:
    from .. import api
    from ..blender.pipeline.runs.run import warnings_in

    say("Reading the scene")
    for warning in warnings_in(api.simulate(seconds, seed, Meter("Simulating")).events):
        say(warning)


def _render(options: Namespace) -> None:
    session.check_files(options.file, options.output)
    from ..blender.pipeline.render.movie import require_movie_name

    job = movie_job(options.file, options)
    require_movie_name(options.output)
    session.start_blender(options.file)
    session.mention_outdated()
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)  # The worker needs the room.
    finish_movie(job, options.output)


def movie_job(blend: Path, options: Namespace) -> "Job":
    from ..blender.pipeline.render.movie import file_job

    return file_job(blend, options.quality.upper(), options.size, options.frames)


def finish_movie(job: "Job", output: Path) -> None:
    """Render whatever frames are missing, and encode them all."""
    from ..blender.pipeline.render.movie import Movie
    from ..blender.pipeline.render.renderer import Progress

    meter, told = Meter("Rendering"), set()

    def show(progress: Progress) -> None:
        for note in progress.notes:
            if note not in told:
                say(note)
                told.add(note)
        if progress.total:
            meter(progress.fraction)

    Movie.of_file(job, output).wait(show)
    say(f"Wrote {output}")
