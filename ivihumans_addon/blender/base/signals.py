"""Signals, by which a setting tells modules above it of a change without importing them."""

from collections.abc import Callable
from typing import Any, TypeVar

Receiver = TypeVar("Receiver", bound=Callable[..., Any])


class Signal:
    """Receivers connect as their modules are imported, which enabling does for all of them."""

    def __init__(self) -> None:
        self._receivers: list[Callable[..., Any]] = []

    def connect(self, receiver: Receiver) -> Receiver:
        """A decorator."""
        self._receivers.append(receiver)
        return receiver

    def send(self, *arguments: Any) -> list[Any]:
        """Returns each receiver's answer."""
        return [receiver(*arguments) for receiver in self._receivers]
