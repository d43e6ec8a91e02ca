"""Postures and faces as they arrive: the server checks them, and otherwise leaves them be."""

from collections.abc import Callable

from .protocol import LARGEST_PAYLOAD, Breach, Kind

# For each kind, what raises ValueError for bytes that are malformed or not finite.
CHECKS: dict[Kind, Callable[[bytes], object]] = {}


def read_payload(message: bytes) -> tuple[Kind, bytes]:
    if len(message) < 2 or message[0] not in LARGEST_PAYLOAD:
        raise Breach("A binary message must be a posture or a face.")
    kind, data = Kind(message[0]), message[1:]
    if len(data) > LARGEST_PAYLOAD[kind]:
        raise Breach(f"A {kind.name.lower()} has at most {LARGEST_PAYLOAD[kind]} bytes.")
    try:
        if kind in CHECKS:
            CHECKS[kind](data)
    except ValueError as error:
        raise Breach(f"A malformed {kind.name.lower()}: {error}") from None
    return kind, data
