"""The bytes of a face. docs/reference/protocol.md is their specification."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...arrays import Array
from ...motion.face import EXPRESSIONS
from ...motion.face_names import SHAPES
from ...motion.speech.wording import smileys_in
from ...problems import AuthoringError
from ..protocol import LARGEST_PAYLOAD, MessageKind
from ..unpacking import Malformed, Unpacker, floats
from . import pictures
from .named import EXPRESSION_NAMES, LONGEST_EXPRESSION

# In their order on the wire.
LIP_SHAPES = (
    *("jawOpen", "mouthFunnel", "mouthPucker", "mouthRollLower"),
    *(
        f"mouth{name}{side}"
        for name in ("LowerDown", "Press", "Stretch", "UpperUp")
        for side in ("Left", "Right")
    ),
)
_ANGLE_GRAIN = 2**-13  # radians


class FaceCodec(IntEnum):
    COSINES = 0
    PARAMETERS = 1
    LIPS = 2
    EXPRESSION = 3
    JPEG = 4


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Array


@dataclass(frozen=True, eq=False)
class Parameters:
    weights: Array  # by `SHAPES`
    head: Array  # (3,) radians, as a joint's: down, leaning to its left, turned to its left
    gaze: Array  # (2,) radians of the eyes: down, and to its left


@dataclass(frozen=True, eq=False)
class Lips:
    weights: Array  # by `SHAPES`


@dataclass(frozen=True, eq=False)
class Expression:
    name: str
    strength: float = 1.0
    seconds: float = 0.0  # 0 until the next

    @property
    def weights(self) -> Array:
        wink = {"eyeBlinkLeft": 1.0} if self.name == "WINK" else {}
        return self.strength * by_shape(EXPRESSIONS[self.name] | wink)


Face = Picture | Parameters | Lips | Expression


def by_shape(weights: Mapping[str, float]) -> Array:
    """(52,) from weights by ARKit's names."""
    if unknown := sorted(weights.keys() - {*SHAPES}):
        raise Malformed(f"'{unknown[0]}' is not the name of one of ARKit's shapes.")
    return np.array([weights.get(name, 0.0) for name in SHAPES], float)


def expression_named(text: str) -> str:
    """From its name in any letter case, or from a smiley."""
    name = next((name for _, name in smileys_in(str(text))), str(text).strip().upper())
    if name not in EXPRESSION_NAMES:
        names = ", ".join(EXPRESSION_NAMES).lower()
        raise AuthoringError(f"'{text}' is no expression. Give a smiley, or one of {names}.")
    return name


def _shares(weights: Array) -> bytes:
    if not np.isfinite(weights).all():
        raise Malformed("its weights must be finite.")
    return np.round(255 * np.clip(weights, 0, 1)).astype(np.uint8).tobytes()


def encode_picture(picture: Array) -> bytes:
    """(128, 128, 3) bytes of sRGB, top row first, from the crown to the chin, and not mirrored."""
    return bytes([FaceCodec.JPEG]) + pictures.to_jpeg(picture)


def encode_parameters(face: Parameters) -> bytes:
    angles = np.append(face.head, face.gaze)
    if not (np.abs(angles) <= np.pi).all():
        raise Malformed("its angles must be finite, and within a half turn.")
    turns = np.round(angles / _ANGLE_GRAIN).astype("<i2").tobytes()
    return bytes([FaceCodec.PARAMETERS]) + turns + _shares(face.weights)


def encode_lips(weights: Mapping[str, float]) -> bytes:
    return bytes([FaceCodec.LIPS]) + _shares(np.array([weights.get(n, 0) for n in LIP_SHAPES]))


def encode_expression(face: Expression) -> bytes:
    if face.name not in EXPRESSION_NAMES:
        raise Malformed(f"an expression is one of {', '.join(EXPRESSION_NAMES)}.")
    head = bytes([FaceCodec.EXPRESSION, EXPRESSION_NAMES.index(face.name)])
    return head + _shares(np.array([face.strength])) + floats(face.seconds)


def decode_face(data: bytes) -> Face:
    """Raises `Malformed`, and nothing else."""
    source = Unpacker(data, LARGEST_PAYLOAD[MessageKind.FACE])
    match source.choice("codec", len(FaceCodec)):
        case FaceCodec.JPEG:
            face = Picture(pictures.from_jpeg(source.rest()))
        case FaceCodec.COSINES:
            face = Picture(pictures.from_cosines(source.rest()))
        case FaceCodec.PARAMETERS:
            angles = source.array("<i2", 5) * _ANGLE_GRAIN
            face = Parameters(source.array(np.uint8, len(SHAPES)) / 255, angles[:3], angles[3:])
        case FaceCodec.LIPS:
            weights = source.array(np.uint8, len(LIP_SHAPES)) / 255
            face = Lips(by_shape(dict(zip(LIP_SHAPES, weights, strict=True))))
        case _:
            name = EXPRESSION_NAMES[source.choice("expression", len(EXPRESSION_NAMES))]
            strength = source.choice("strength", 256) / 255
            (seconds,) = source.floats("seconds", 1, LONGEST_EXPRESSION)
            if seconds < 0:
                raise Malformed("its seconds must not be negative.")
            face = Expression(name, strength, seconds)
    source.finish()
    return face
