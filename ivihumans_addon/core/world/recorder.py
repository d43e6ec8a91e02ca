"""Writing the bodies into tracks, step by step."""

import numpy as np

from ..arrays import Array
from ..problems import AuthoringError
from .bodies import Bodies
from .clock import STEPS_PER_SECOND
from .tracks import Tracks

MOST_ROWS = 80_000_000  # steps times agents; 45 bytes each


class Recorder:
    def __init__(self, bodies: Bodies, start: float, steps: int) -> None:
        agents = len(bodies.ids)
        if steps * agents > MOST_ROWS:
            raise AuthoringError(
                f"A take of {agents:,} agents holds at most "
                f"{MOST_ROWS // agents // STEPS_PER_SECOND:,} seconds. Shorten it, or use fewer."
            )
        self._bodies, self._start, self._count = bodies, start, 0
        self._origin = np.round(bodies.position[0])
        widths = {"root": (3,), "heading": (), "head": (2,), "phase": (), "gaze": (3,)}
        self._tracks: dict[str, Array] = {
            n: np.empty((steps, agents, *w), np.float32) for n, w in widths.items()
        }
        self._tracks["posture"] = np.empty((steps, agents), np.uint8)
        self._tracks["target"] = np.empty((steps, agents), np.int32)

    def record(self, target: Array, gaze: Array) -> None:
        bodies, tracks, row = self._bodies, self._tracks, self._count
        tracks["root"][row], tracks["gaze"][row] = (
            bodies.position - self._origin,
            gaze - self._origin,
        )
        tracks["target"][row] = target
        for name in ("heading", "head", "phase", "posture"):
            tracks[name][row] = getattr(bodies, name)
        self._count += 1

    def tracks(self) -> Tracks:
        rows = {name: track[: self._count] for name, track in self._tracks.items()}
        return Tracks(self._start, self._origin, **rows)
