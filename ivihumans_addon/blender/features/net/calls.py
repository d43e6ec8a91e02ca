"""The calls of the shared world in `api`."""

from .avatars import add_avatar
from .joining import join
from .recovering import recover_take
from .serving import serve

__all__ = ["add_avatar", "join", "recover_take", "serve"]
