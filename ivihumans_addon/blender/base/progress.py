"""Long work is a generator: it yields the share done, returns its result, and tidies if closed."""

from collections.abc import Generator
from typing import TypeVar

Result = TypeVar("Result")


def finished(work: Generator[float, None, Result]) -> Result:
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value
