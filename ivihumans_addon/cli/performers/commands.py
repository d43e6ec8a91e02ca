"""The commands `drive bvh` and `drive face`. Files are checked before connecting."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.net import protocol
from ...core.problems import AuthoringError
from ..arguments import add_command, add_drive_family, camera_or_file, existing_file
from ..console import say

if TYPE_CHECKING:
    from ...drivers.performers.face import Frames


def declare(commands: Any) -> None:
    devices = add_drive_family(commands)
    bvh = add_command(devices, "bvh", _bvh, "Play a BVH file on a served agent, as a live stream")
    _add_performer_options(bvh)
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

    summary = "Drive a served agent's face from a camera or a file"
    face = add_command(devices, "face", _face, summary)
    _add_performer_options(face)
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


def _add_performer_options(command: ArgumentParser) -> None:
    command.add_argument("--agent", metavar="NAME", help="default: a free avatar")
    address = f"ws://127.0.0.1:{protocol.USUAL_PORT}"
    hint = f"of the host, whose token is in {protocol.TOKEN_VARIABLE} (default: {address})"
    command.add_argument("--address", default=address, help=hint)
    command.add_argument("--loop", action="store_true", help="play a file again and again")


def _bvh(options: Namespace) -> None:
    from ...core.motion.live.bvh import read_bvh
    from ...core.motion.live.capture import capture_of
    from ...core.motion.skeleton import Part
    from ...core.net.client import connect
    from ...core.net.postures.codecs import Codec
    from ...core.net.postures.reckoning import Sender
    from ...core.performers.puppets import parts_named
    from ...drivers.performers.bvh import drive_bvh

    if not (0 <= options.weight <= 1 and 0 <= options.tolerance <= 1):
        raise AuthoringError("The weight must be from 0 to 1, and the tolerance from 0 to 1 metre.")
    parts = parts_named(options.parts.split(",")) if options.parts else frozenset(Part)
    capture = capture_of(read_bvh(options.file))
    codec = Codec[options.message.upper()]
    sender = Sender(codec, options.tolerance, capture.fingers, options.weight)
    with connect(options.address) as client:
        drive_bvh(client, options.agent, capture, parts, sender, options.loop, say)


def _face(options: Namespace) -> None:
    from ...core.net.client import connect
    from ...drivers.performers.face import drive_face

    frames = _face_frames(options)
    with connect(options.address) as client:
        drive_face(client, options.agent, frames, say)


def _face_frames(options: Namespace) -> "Frames":
    from ...core.net.faces.codecs import LONGEST_EXPRESSION, expression_named
    from ...drivers.footage import Footage, read_picture
    from ...drivers.performers import face, face_coders

    if options.kind == "expression":
        if not 0 < options.seconds <= LONGEST_EXPRESSION:
            raise AuthoringError(
                f"An expression lasts over 0 and at most {LONGEST_EXPRESSION:g} s."
            )
        return face.expression_frames(expression_named(options.source), options.seconds)
    if options.kind == "speech":
        return face.speech_frames(existing_file(options.source))
    footage = Footage(camera_or_file(options.source))
    if options.kind == "parameters":
        return face.footage_frames(footage, face_coders.parameter_coder(), options.loop)
    empty = read_picture(options.background) if options.background else None
    if empty is None and not face_coders.can_track():
        if not footage.is_camera:
            raise AuthoringError(
                "To find the face, give a picture of the empty set with --background, "
                "or install ivihumans[face]."
            )
        empty = footage.settled_picture()
        say("What the camera sees now is the background. If you were in it, step out and restart.")
    return face.footage_frames(footage, face_coders.picture_coder(empty), options.loop)
