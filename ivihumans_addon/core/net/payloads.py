"""Postures and faces as they arrive: the server checks them, and otherwise leaves them be."""

from collections.abc import Callable

from .protocol import LARGEST_PAYLOAD, Breach, Kind


# The decoders need numpy, which a client that sends only tasks does without.
def _check_posture(data: bytes) -> None:
    from .postures.codecs import decode_posture

    decode_posture(data)


def _check_face(data: bytes) -> None:
    from .faces.codecs import decode_face

    decode_face(data)


# For each kind, what raises ValueError for bytes that are malformed or not finite.
CHECKS: dict[Kind, Callable[[bytes], object]] = {
    Kind.POSTURE: _check_posture,
    Kind.FACE: _check_face,
}


def read_payload(message: bytes) -> tuple[Kind, bytes]:
    if len(message) < 2 or message[0] not in LARGEST_PAYLOAD:
        raise Breach("A binary message must be a posture or a face.")
    kind, data = Kind(message[0]), message[1:]
    if len(data) > LARGEST_PAYLOAD[kind]:
        raise Breach(f"A {kind.name.lower()} has at most {LARGEST_PAYLOAD[kind]} bytes.")
    try:
        CHECKS[kind](data)
    except ValueError as error:
        raise Breach(f"A malformed {kind.name.lower()}: {error}") from None
    return kind, data
