"""Check the posture and face payloads that the server relays."""

from dataclasses import dataclass

from .protocol import LARGEST_PAYLOAD, Breach, MessageKind


def _decode(kind: MessageKind, data: bytes) -> None:
    # The decoders need numpy, which a client that sends only tasks does without.
    from .faces.codecs import decode_face
    from .postures.codecs import decode_posture

    (decode_posture if kind == MessageKind.POSTURE else decode_face)(data)


def read_payload(message: bytes) -> tuple[MessageKind, bytes]:
    if len(message) < 2 or message[0] not in LARGEST_PAYLOAD:
        raise Breach("A binary message must be a posture or a face.")
    kind, data = MessageKind(message[0]), message[1:]
    if len(data) > LARGEST_PAYLOAD[kind]:
        raise Breach(f"A {kind.name.lower()} has at most {LARGEST_PAYLOAD[kind]} bytes.")
    try:
        _decode(kind, data)
    except ValueError as error:
        raise Breach(f"A malformed {kind.name.lower()}: {error}") from None
    return kind, data


@dataclass(frozen=True)
class Payload:
    """A posture or a face, which applies only to `parts`."""

    agent: int
    by: str
    kind: MessageKind
    parts: frozenset[str]
    data: bytes
