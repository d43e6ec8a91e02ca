"""A face as its latest messages leave it. An expression and lips show together."""

import numpy as np

from ...arrays import Array
from ...motion.face_names import SHAPES
from .codecs import Expression, Face, Lips, Parameters, Picture

_STALE = 0.5  # seconds after which lips come to rest
_EASING = 0.08  # seconds in which an expression comes most of the way


class DrivenFace:
    def __init__(self) -> None:
        self.picture: Picture | None = None
        self.tracked: Parameters | None = None
        self.weights = np.zeros(len(SHAPES))
        self._lips: tuple[float, Array] = -np.inf, self.weights
        self._wanted: tuple[float, Array] = -np.inf, self.weights  # the expression, and its end
        self._expression, self._time = self.weights, np.inf

    def receive(self, face: Face, time: float) -> None:
        self.picture = face if isinstance(face, Picture) else None
        if isinstance(face, Parameters):
            self.tracked = face
        elif isinstance(face, Lips):
            self._lips = time + _STALE, face.weights
        elif isinstance(face, Expression):
            self._wanted = time + (face.seconds or np.inf), face.weights

    def advance(self, time: float) -> None:
        share = 1 - np.exp(-max(time - self._time, 0) / _EASING)
        lips, wanted = (weights * (time < end) for end, weights in (self._lips, self._wanted))
        self._expression, self._time = self._expression + share * (wanted - self._expression), time
        tracked = self.tracked.weights if self.tracked else 0
        self.weights = np.maximum(np.maximum(self._expression, lips), tracked)

    @property
    def is_idle(self) -> bool:
        awaited = max(self._lips[0], self._wanted[0] if self._wanted[1].any() else -np.inf)
        return not (
            self.picture or self.tracked or self._time < awaited or self.weights.max() > 0.002
        )
