"""Writing the bodies into tracks, step by step."""

import numpy as np

from ..arrays import Array
from ..kernels import inline_kernel, lean_kernel
from ..problems import AuthoringError
from .bodies import Bodies
from .clock import STEPS_PER_SECOND
from .tracks import GRAINS, Tracks

MOST_ROWS = 80_000_000  # steps times agents; 29 bytes each, and 16 more once anyone looks about
_ROOT, _HEADING, _HEAD, _PHASE, _GAZE = (
    GRAINS[name] for name in ("root", "heading", "head", "phase", "gaze")
)


def require_room(agents: int, steps: int, lead_in: int) -> None:
    """`steps` are those from the first frame on, and `lead_in` the rows kept before them."""
    if (steps + lead_in + 1) * agents <= MOST_ROWS:
        return
    seconds = (MOST_ROWS // agents - lead_in - 1) // STEPS_PER_SECOND
    shorten = f"Shorten it to {seconds:,} seconds, or use" if seconds > 0 else "Use"
    raise AuthoringError(
        f"A take of {agents:,} agents for {steps / STEPS_PER_SECOND:,.6g} seconds is too large. "
        f"{shorten} at most {MOST_ROWS // (steps + lead_in + 1):,} agents."
    )


class Recorder:
    NOT_STATE = ("_tracks",)  # see `take_up`

    def __init__(self, bodies: Bodies, start: float, steps: int) -> None:
        self._bodies, self._start, self._count = bodies, start, 0
        self._origin, self._looked = np.round(bodies.position[0]), False
        self._make_room(steps)

    def _make_room(self, steps: int) -> None:
        self._shape = (steps, len(self._bodies.ids))
        widths = {"root": (3,), "heading": (), "head": (2,), "phase": ()}
        self._tracks: dict[str, Array] = {
            name: np.empty((*self._shape, *width), np.float32) for name, width in widths.items()
        }
        self._tracks["posture"] = np.empty(self._shape, np.uint8)
        # Until someone looks at something, these take no memory.
        self._tracks["target"] = np.broadcast_to(np.int32(-1), self._shape)
        self._tracks["gaze"] = np.broadcast_to(np.float32(np.nan), (*self._shape, 3))

    def take_up(self, tracks: Tracks, steps: int) -> None:
        """After a checkpoint: go on from its rows, in new memory, as a take may hold the old."""
        self._make_room(steps)
        for name, track in self._tracks.items():
            if self._looked and not track.flags.writeable:
                self._tracks[name] = track = np.empty(track.shape, track.dtype)
            if track.flags.writeable:
                track[: self._count] = getattr(tracks, name)[: self._count]

    def record(self, target: Array, gaze: Array) -> None:
        bodies, tracks, row = self._bodies, self._tracks, self._count
        state = (bodies.position, bodies.heading, bodies.head, bodies.phase)
        rows = tuple(tracks[name][row] for name in ("root", "heading", "head", "phase"))
        looks = _write_bodies(state, self._origin, target, gaze, rows)
        tracks["posture"][row] = bodies.posture
        if looks and not self._looked:
            self._looked = True
            for name in ("target", "gaze"):
                nothing, tracks[name] = (
                    tracks[name],
                    np.empty(tracks[name].shape, tracks[name].dtype),
                )
                tracks[name][:row] = nothing[:row]
        if self._looked:
            tracks["target"][row] = target
            _write_gazes(gaze, self._origin, tracks["gaze"][row])
        self._count += 1

    def start_afresh(self) -> None:
        """Forget the rows so far. The memory is used again, so copy any `tracks` first."""
        self._start, self._count = self._start + self._count / STEPS_PER_SECOND, 0

    def tracks(self) -> Tracks:
        rows = {name: track[: self._count] for name, track in self._tracks.items()}
        return Tracks(self._start, self._origin, **rows)


@inline_kernel
def _rounded(value: float, grain: float) -> float:
    return np.rint(value * (1 / grain)) * grain + 0.0  # never -0.0


@lean_kernel
def _write_bodies(
    state: tuple[Array, ...], origin: Array, target: Array, gaze: Array, rows: tuple[Array, ...]
) -> bool:
    """Returns whether anyone looks at anything."""
    (position, heading, head, phase), looks = state, False
    for i in range(len(position)):
        for axis in range(3):
            rows[0][i, axis] = _rounded(position[i, axis] - origin[axis], _ROOT)
        rows[1][i], rows[3][i] = _rounded(heading[i], _HEADING), _rounded(phase[i], _PHASE)
        rows[2][i, 0], rows[2][i, 1] = _rounded(head[i, 0], _HEAD), _rounded(head[i, 1], _HEAD)
        looks = looks or target[i] >= 0 or not np.isnan(gaze[i, 0])
    return looks


@lean_kernel
def _write_gazes(gaze: Array, origin: Array, row: Array) -> None:
    for i in range(len(gaze)):
        for axis in range(3):
            row[i, axis] = _rounded(gaze[i, axis] - origin[axis], _GAZE)
