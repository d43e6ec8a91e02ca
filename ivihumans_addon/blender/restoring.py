"""Changing the scene for a while, and putting it back."""

from contextlib import ExitStack
from typing import Any


def set_until_exit(stack: ExitStack, owner: Any, name: str, value: Any) -> None:
    if getattr(owner, name) != value:
        stack.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)
