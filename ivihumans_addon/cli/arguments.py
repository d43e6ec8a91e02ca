"""Arguments that several commands share."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..core.problems import AuthoringError


def add_command(
    commands: Any, name: str, run: Callable[[Namespace], None], summary: str
) -> ArgumentParser:
    command = commands.add_parser(name, help=summary, description=summary)
    command.set_defaults(run=run)
    return command


def add_family(commands: Any, name: str, member: str, summary: str) -> Any:
    """A command that has commands of its own."""
    family = commands.add_parser(name, help=summary, description=summary)
    return family.add_subparsers(required=True, metavar=member)


def add_drive_family(commands: Any) -> Any:
    """The command `drive`, which several features share. The first to ask makes it."""
    if "drive" not in commands.choices:
        devices = add_family(commands, "drive", "DEVICE", "Feed Blender from a device")
        commands.choices["drive"].set_defaults(devices=devices)
    return commands.choices["drive"].get_default("devices")


def add_files(command: ArgumentParser, output: str) -> None:
    command.add_argument("file", type=Path, metavar="FILE.blend")
    command.add_argument("--output", type=Path, required=True, metavar=output)


def add_size(command: ArgumentParser, meaning: str, default: tuple[int, int] | None = None) -> None:
    size = _pair("x", "1280x720")
    command.add_argument("--size", type=size, default=default, metavar="WxH", help=meaning)


def add_quality(command: ArgumentParser, default: str) -> None:
    command.add_argument(
        "--quality",
        choices=("draft", "scene", "finished"),
        default=default,
        help=f"Workbench, the scene's own settings, or Cycles (default: {default})",
    )


def add_movie_options(command: ArgumentParser, quality: str) -> None:
    add_quality(command, quality)
    add_size(command, "in pixels")
    command.add_argument(
        "--frames", type=_pair("-", "1-48"), metavar="FIRST-LAST", help="a part of the scene"
    )


def _pair(separator: str, example: str) -> Callable[[str], tuple[int, int]]:
    def parse(text: str) -> tuple[int, int]:
        if match := re.fullmatch(f"([0-9]+){separator}([0-9]+)", text):
            return int(match[1]), int(match[2])
        raise ArgumentTypeError(f"'{text}' should look like {example}")

    return parse


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise AuthoringError(f"There is no file '{text}'.")
    return Path(text)


def camera_or_file(text: str) -> int | Path:
    return int(text) if re.fullmatch("[0-9]{1,3}", text) else existing_file(text)
