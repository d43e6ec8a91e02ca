"""What the keys, a script or a remote client may tell an agent during a run."""

from dataclasses import dataclass, fields
from typing import Any

from ...problems import AuthoringError
from .revision import FASTEST

VERBS = ("TAKE_OVER", "WALK", "GO_TO", "LOOK_AT", "POINT_AT", "WAVE", "NOD", "SAY", "HAND_BACK")
AUTHOR = "author"
LONGEST_TEXT = 1000  # characters
LONGEST_LINE = 600  # seconds
_FARTHEST = 1e6  # metres


@dataclass(frozen=True)
class Order:
    """Plain data, checked as it is made: `asdict` suits JSON, and `from_data` reads it back.

    Any order takes the agent over, if nobody has. From then on it heeds only the same `by`.
    """

    agent: str  # its name
    verb: str
    # Metres in the world. For WALK a direction, or none to stop; for LOOK_AT none to look freely.
    target: tuple[float, float, float] | None = None
    speed: float | None = None  # m/s of WALK and GO_TO; none for the agent's own
    text: str = ""  # of SAY
    by: str = AUTHOR
    seconds: float | None = None  # that SAY takes; none to estimate it from the text

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Order":
        names = [field.name for field in fields(cls)]
        if not {"agent", "verb"} <= data.keys() <= set(names):
            raise AuthoringError(f"An order needs an agent and a verb, of {', '.join(names)}.")
        return cls(**data)

    def __post_init__(self) -> None:
        for name in ("agent", "verb", "text", "by"):
            value = getattr(self, name)
            if not isinstance(value, str) or len(value) > LONGEST_TEXT:
                raise AuthoringError(
                    f"An order's {name} must be text of at most {LONGEST_TEXT:,} characters."
                )
        if self.verb not in VERBS:
            raise AuthoringError(f"An order is one of {', '.join(VERBS)}, not {self.verb!r}.")
        if self.speed is not None and not (_within(self.speed, FASTEST) and self.speed > 0):
            raise AuthoringError(f"An order's speed must be over 0 and at most {FASTEST:g} m/s.")
        if self.seconds is not None and not (
            _within(self.seconds, LONGEST_LINE) and self.seconds > 0
        ):
            raise AuthoringError(f"An order's seconds must be over 0 and at most {LONGEST_LINE}.")
        if self.verb == "SAY" and not self.text.strip():
            raise AuthoringError("The order SAY needs text.")
        if self.target is not None or self.verb in ("GO_TO", "POINT_AT"):
            target = self.target if isinstance(self.target, list | tuple) else ()
            if len(target) != 3 or not all(_within(each, _FARTHEST) for each in target):
                raise AuthoringError(f"The order {self.verb} needs a finite target (x, y, z).")
            object.__setattr__(self, "target", tuple(map(float, target)))


def _within(number: object, most: float) -> bool:
    return isinstance(number, int | float) and abs(number) <= most
