"""The commands `batch simulate` and `batch render`."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from ...core.problems import AuthoringError
from .. import session
from ..arguments import add_command, add_family, add_files, add_movie_options, add_quality, add_size
from ..console import Meter, say
from ..film import finish_movie, movie_job

if TYPE_CHECKING:
    from ...batch.farm import Farm

_LARGEST_SEED = 2**31 - 1


def declare(commands: Any) -> None:
    summary = "Spread work over processes or machines. Run it again to resume"
    jobs = add_family(commands, "batch", "JOB", summary)

    summary = "Record a take for each seed and setting, with a table and a contact sheet"
    simulate = add_command(jobs, "simulate", _simulate, summary)
    add_files(simulate, "DIR")
    hint = "such as 1-8 or 3,7,20-22 (default: the scene's)"
    simulate.add_argument("--seeds", type=_seeds, metavar="LIST", help=hint)
    simulate.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="SETTING=VALUES",
        help="such as Ana:speed=1,1.5. Given several times, every combination is tried",
    )
    simulate.add_argument("--seconds", type=float, metavar="S", help="default: the frame range")
    hint = "of each take on the contact sheet; 0 saves baking it (default: 3)"
    simulate.add_argument("--stills", type=_count(0, 12), default=3, metavar="N", help=hint)
    add_quality(simulate, "draft")
    add_size(simulate, "of a still (default: 400 pixels along the longer side)")
    _add_farm_options(simulate)

    render = add_command(jobs, "render", _render, "Film a file's scene, some frames on each worker")
    add_files(render, "OUT.mp4")
    add_movie_options(render, "scene")
    hint = "frames that a worker renders at a time (default: 12)"
    render.add_argument("--chunk", type=_count(1, 1000), default=12, metavar="N", help=hint)
    _add_farm_options(render)


def _add_farm_options(command: ArgumentParser) -> None:
    where = command.add_mutually_exclusive_group()
    hint = "processes on this machine (default: one for each core, up to 4)"
    where.add_argument("--workers", type=_count(1, 256), metavar="N", help=hint)
    hint = "of a Dask cluster, such as tcp://farm:8786"
    where.add_argument("--scheduler", metavar="ADDRESS", help=hint)
    hint = "the cluster sees linked files, textures and sounds at the same paths: send none"
    command.add_argument("--shared-disk", action="store_true", help=hint)


def _count(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if re.fullmatch("[0-9]{1,9}", text) and least <= int(text) <= most:
            return int(text)
        raise ArgumentTypeError(f"'{text}' should be a whole number from {least} to {most}")

    return parse


def _seeds(text: str) -> list[range]:
    ranges = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,10})(?:\s*-\s*([0-9]{1,10}))?\s*", part)
        if not match or not int(match[1]) <= int(match[2] or match[1]) <= _LARGEST_SEED:
            raise ArgumentTypeError(
                f"'{text}' should look like 1-8 or 3,7,20-22, with seeds from 0 to {_LARGEST_SEED}"
            )
        ranges.append(range(int(match[1]), int(match[2] or match[1]) + 1))
    return ranges


def _open(options: Namespace) -> "Farm":
    session.check_files(options.file, options.output)
    if options.scheduler and not find_spec("distributed"):
        raise AuthoringError(
            "--scheduler needs Dask. Install ivihumans with its extra: ivihumans[batch]."
        )
    from ...batch.farm import Farm

    session.start_blender(options.file)
    return Farm(say, say, options.scheduler, options.workers, options.shared_disk)


def _simulate(options: Namespace) -> None:
    farm = _open(options)
    from ...batch.simulating import record_takes, stills_of, take_orders
    from ...blender.features.batch.variations import read_variation

    variations = [read_variation(*text.rpartition("=")[::2]) for text in options.vary]
    stills = stills_of(options.stills, options.quality.upper(), options.size)
    orders = take_orders(options.seeds, variations, options.seconds, stills)
    session.mention_scripts()
    if not options.scheduler:
        session.compile_kernels()
    record_takes(farm, orders, options.output, Meter("Simulating"))


def _render(options: Namespace) -> None:
    farm = _open(options)
    from ...batch.rendering import render_frames

    job = movie_job(options.file, options)
    session.mention_outdated()
    render_frames(farm, job, options.output, options.chunk, Meter("Rendering"))
    say("Encoding")
    finish_movie(job, options.output)
