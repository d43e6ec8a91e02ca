"""The command `drive board`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ...core.problems import AuthoringError
from ..arguments import add_command, add_drive_family, add_size, camera_or_file
from ..console import say
from ..session import check_files


def declare(commands: Any) -> None:
    devices = add_drive_family(commands)
    summary = "Read a webcam over a whiteboard, or a video of one, for the Camera source"
    board = add_command(devices, "board", _board, summary)
    board.add_argument("source", nargs="?", default="0", help="a camera's number, or a video file")
    hint = "default: ~/.cache/ivihumans/board.jpg"
    board.add_argument("--output", type=Path, metavar="FILE.jpg", help=hint)
    add_size(board, "of a camera", (1280, 720))
    board.add_argument("--rate", type=float, default=15, help="pictures a second (default: 15)")


def _board(options: Namespace) -> None:
    from ...core.whiteboard.camera_file import usual_camera_file
    from ...drivers.whiteboard.board import drive_board

    output = options.output or usual_camera_file()
    if not 0 < options.rate <= 240:
        raise AuthoringError("The rate must be more than 0 and at most 240 pictures a second.")
    if isinstance(source := camera_or_file(options.source), Path):
        check_files(source, output)
    drive_board(source, output, options.size, options.rate, say)
