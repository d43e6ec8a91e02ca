"""The roles that members of a crowd start in."""

from enum import IntEnum


class Role(IntEnum):
    """Stored on a crowd's vertices."""

    WALKS = 0
    CHATS = 1
    SITS = 2
