"""Messages and progress, which go to standard error."""

import sys
import time


class Meter:
    """One changing line on a terminal, and a line a tenth in a log."""

    def __init__(self, stage: str) -> None:
        self._stage = stage
        self._live = sys.stderr.isatty()
        self._first: tuple[float, float] | None = None  # time and fraction
        self._step = -1

    def __call__(self, fraction: float) -> None:
        step = int(fraction * (100 if self._live else 10))
        if step == self._step:
            return
        self._step = step
        line = f"{self._stage} [{'#' * int(fraction * 20):20}] {fraction:4.0%}"
        # From the first advance, since what comes before it is mostly starting up.
        if self._first and self._first[1] < fraction < 1:
            pace = (time.monotonic() - self._first[0]) / (fraction - self._first[1])
            line += "  {}:{:02} left".format(*divmod(round(pace * (1 - fraction)), 60))
        elif fraction > 0:
            self._first = time.monotonic(), fraction
        # The cursor waits at the start, where any other message can overwrite the line.
        say(f"{line:60}" if self._live else line, "\r" if self._live and fraction < 1 else "\n")


def say(message: str, end: str = "\n") -> None:
    print(message, end=end, file=sys.stderr, flush=True)
