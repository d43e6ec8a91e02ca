"""The protocol's numbers and binary layouts. docs/reference/protocol.md is its specification."""

import struct
from collections.abc import Iterable
from enum import IntEnum

VERSION = 1
USUAL_PORT = 7424
USUAL_ADDRESS = f"ws://127.0.0.1:{USUAL_PORT}"
TOKEN_VARIABLE = "IVIHUMANS_TOKEN"

ROLES = ("mind", "guest")
CONTROLS = ("autonomous", "guided", "direct")
POSTURES = ("absent", "on_foot", "riding", "seated")
# In the order of their bits. The first eight are the motion mixer's.
PARTS = (
    *("torso", "head", "left_arm", "right_arm", "left_hand", "right_hand", "left_leg", "right_leg"),
    *("face", "tasks"),
)

MOST_CLIENTS = 64
MOST_HELD = 16  # objects, by one guest
LARGEST_FROM_CLIENT = 64 * 2**10  # bytes in a message
LARGEST_FROM_SERVER = 32 * 2**20
MESSAGES_A_SECOND = 240
BYTES_A_SECOND = 2 * 2**20
BURST = 5.0  # seconds' worth of either that a client may save up
PATIENCE = 15.0  # seconds for which a client may be silent, unless the host says otherwise


class Close(IntEnum):
    """WebSocket close codes."""

    DONE = 1000
    LOST = 1006
    NOT_TEXT = 1007
    MALFORMED = 4000
    TOKEN = 4001
    VERSION = 4002
    FULL = 4003
    TOO_FAST = 4004
    STALLED = 4005
    DROPPED = 4006


class Breach(Exception):
    """The other end has broken the protocol, which ends the connection."""

    def __init__(self, reason: str, code: int = Close.MALFORMED) -> None:
        super().__init__(reason)
        self.code = code


class Refusal(Exception):
    """A well-formed request cannot be granted. The connection goes on."""


class MessageKind(IntEnum):
    """The first byte of a binary message."""

    POSTURE = 1
    FACE = 2
    AGENTS = 3
    PLACES = 4
    SHAPE = 5


LARGEST_PAYLOAD = {MessageKind.POSTURE: 4 * 2**10, MessageKind.FACE: 60 * 2**10}

RELAY_HEADER = struct.Struct("<BxHI")  # kind, parts, agent
AGENTS_HEADER = struct.Struct("<B3xId")  # kind, step, time
AGENT_ROW = struct.Struct("<II8f")  # agent, posture, position, heading, head, phase, speed
PLACES_HEADER = struct.Struct("<B3x")
PLACE_ROW = struct.Struct("<II12f")  # piece, whether it is there, the top three rows of its matrix
SHAPE_HEADER = struct.Struct("<BBxxIII")  # kind, whether it continues, shape, vertices, triangles


def mask_of(parts: Iterable[str]) -> int:
    return sum(1 << PARTS.index(part) for part in set(parts))


def parts_in(mask: int) -> frozenset[str]:
    return frozenset(part for bit, part in enumerate(PARTS) if mask >> bit & 1)
