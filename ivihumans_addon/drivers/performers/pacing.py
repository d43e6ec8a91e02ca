"""Holding an agent for a driver, and keeping the driver to the host's time."""

from collections.abc import Callable, Sequence
from typing import Self

from ...core.net.client import Client, Disconnected
from ...core.net.protocol import Close

_LATE = 0.1  # seconds past which a frame is left out, so that a slow driver stays live


class Pacer:
    """Leaving the block says what was sent. A run's ordinary end is no error."""

    def __init__(
        self,
        client: Client,
        agent: str | None,
        control: str,
        parts: Sequence[str],
        say: Callable[[str], object],
    ) -> None:
        self._client, self._say = client, say
        self._messages = self._bytes = 0
        client.take(agent, control, parts, every=1)
        say(f"Driving '{client.agent}'. Press Ctrl+C to stop.")
        self._turns = client.turns()
        self._start: float | None = None  # by the host's clock
        self._now = 0.0

    def __enter__(self) -> Self:
        return self

    def is_due(self, time: float) -> bool:
        """Wait until so many seconds of the run have passed. False if that was a while ago."""
        while self._start is None or self._now < time - 1e-6:
            self._next_turn()
        return self._now - time < _LATE

    def now(self) -> float:
        """Wait for the host's next step. Returns the seconds since its first."""
        self._next_turn()
        return self._now

    def _next_turn(self) -> None:
        if (percepts := next(self._turns, None)) is None:
            raise Disconnected(Close.DONE, "The run has ended.")
        self._start = percepts["time"] if self._start is None else self._start
        self._now = percepts["time"] - self._start

    def send(self, send: Callable[[bytes], None], data: bytes) -> None:
        send(data)
        self._messages, self._bytes = self._messages + 1, self._bytes + len(data)

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> bool:
        ended = isinstance(error, Disconnected) and error.code == Close.DONE
        if error is None or ended:
            sent = f"Sent {self._messages:,} messages, {self._bytes:,} bytes, in {self._now:.1f} s."
            self._say(f"The run has ended. {sent}" if ended else sent)
        return ended
