"""The commands `drive bvh` and `drive face`. Files are read and checked before anyone connects."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path

from ..core.body.live.bvh import read_bvh
from ..core.body.live.capture import capture_of
from ..core.body.skeleton import Part
from ..core.net.client import connect
from ..core.net.faces.codecs import LONGEST_EXPRESSION, expression_named
from ..core.net.performers.puppets import parts_named
from ..core.net.postures.codecs import Codec
from ..core.net.postures.reckoning import Sender
from ..core.problems import AuthoringError
from . import face
from .bvh import drive_bvh

Say = Callable[[str], object]


def bvh_command(options: argparse.Namespace, say: Say) -> None:
    if not (0 <= options.weight <= 1 and 0 <= options.tolerance <= 1):
        raise AuthoringError("The weight must be from 0 to 1, and the tolerance from 0 to 1 metre.")
    parts = parts_named(options.parts.split(",")) if options.parts else frozenset(Part)
    capture = capture_of(read_bvh(options.file))
    sender = Sender(
        Codec[options.message.upper()], options.tolerance, capture.fingers, options.weight
    )
    with connect(options.address) as client:
        drive_bvh(client, options.agent, capture, parts, sender, options.loop, say)


def face_command(options: argparse.Namespace, say: Say) -> None:
    frames = _face_frames(options, say)
    with connect(options.address) as client:
        face.drive_face(client, options.agent, frames, say)


def _face_frames(options: argparse.Namespace, say: Say) -> face.Frames:
    if options.kind == "expression":
        if not 0 < options.seconds <= LONGEST_EXPRESSION:
            raise AuthoringError(
                f"An expression lasts over 0 and at most {LONGEST_EXPRESSION:g} s."
            )
        return face.expression_frames(expression_named(options.source), options.seconds)
    is_camera = options.kind != "speech" and re.fullmatch("[0-9]{1,3}", options.source)
    if not is_camera and not Path(options.source).is_file():
        raise AuthoringError(f"There is no file '{options.source}'.")
    if options.kind == "speech":
        return face.speech_frames(Path(options.source))
    footage = face.Footage(int(options.source) if is_camera else Path(options.source))
    if options.kind == "parameters":
        return footage.frames(face.parameter_coder(), options.loop)
    empty = face.read_picture(options.background) if options.background else None
    if empty is None and not face.can_track():
        if not is_camera:
            raise AuthoringError(
                "To find the face, give a picture of the empty set with --background, "
                "or install ivihumans[face]."
            )
        empty = footage.settled_picture()
        say("What the camera sees now is the background. If you were in it, step out and restart.")
    return footage.frames(face.picture_coder(empty), options.loop)
