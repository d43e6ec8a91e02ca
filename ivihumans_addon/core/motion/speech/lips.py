"""The mouth's shapes for a line, as weights of ARKit's shape keys."""

import numpy as np

from ...arrays import Array
from ..signals import ease, smooth
from .line import SpokenLine
from .listening import HOP
from .phones import BILABIALS, Phone

_CONTROLS = (
    ("jawOpen",),
    ("mouthFunnel",),
    ("mouthPucker",),
    ("mouthStretchLeft", "mouthStretchRight"),
    ("mouthLowerDownLeft", "mouthLowerDownRight"),
    ("mouthUpperUpLeft", "mouthUpperUpRight"),
    ("mouthRollLower",),
)
# For each phone: how firmly it holds the mouth against its neighbours, then the controls.
_VISEMES = {
    Phone.REST: (1.0, 0, 0, 0, 0, 0, 0, 0),
    Phone.A: (2.0, 0.52, 0, 0, 0.1, 0.3, 0.2, 0),
    Phone.E: (2.0, 0.38, 0, 0, 0.3, 0.35, 0.25, 0),
    Phone.I: (2.0, 0.24, 0, 0, 0.4, 0.4, 0.3, 0),
    Phone.O: (2.0, 0.44, 0.5, 0.35, 0, 0, 0, 0),
    Phone.U: (2.0, 0.2, 0.4, 0.7, 0, 0, 0, 0),
    Phone.SCHWA: (1.6, 0.34, 0.05, 0, 0.05, 0.2, 0.15, 0),
    Phone.P: (1.0, 0.02, 0, 0, 0, 0, 0, 0),
    Phone.M: (1.0, 0.02, 0, 0, 0, 0, 0, 0),
    Phone.F: (3.0, 0.04, 0, 0, 0.1, 0, 0.4, 0.7),
    Phone.TH: (0.8, 0.18, 0, 0, 0.1, 0.2, 0.2, 0),
    Phone.T: (0.8, 0.1, 0, 0, 0.15, 0.25, 0.15, 0),
    Phone.K: (0.5, 0.18, 0, 0, 0.1, 0.2, 0.1, 0),
    Phone.N: (0.6, 0.12, 0, 0, 0.1, 0.2, 0.1, 0),
    Phone.S: (1.5, 0.04, 0, 0, 0.3, 0.45, 0.3, 0),
    Phone.SH: (1.8, 0.06, 0.6, 0.25, 0, 0.2, 0.2, 0),
    Phone.H: (0.3, 0.24, 0, 0, 0.1, 0.2, 0.1, 0),
    Phone.L: (0.6, 0.22, 0, 0, 0.1, 0.25, 0.15, 0),
    Phone.R: (0.9, 0.16, 0.3, 0.3, 0, 0, 0, 0),
    Phone.W: (2.5, 0.08, 0.25, 0.9, 0, 0, 0, 0),
}
_TABLE = np.array([_VISEMES[phone] for phone in Phone])
_BLENDING = 0.045  # seconds either way over which neighbouring phones mix
_SHUT = 0.045  # the least seconds of a closure, so that a frame at 24 fps always shows it
_SHUTTING = 0.04  # seconds


def lip_weights(line: SpokenLine, times: Array) -> dict[str, Array]:
    """(n,) weights by name, at (n,) rising seconds into the line."""
    grid = np.arange(-0.1, line.seconds + 0.1, HOP) + HOP / 2
    phones = np.r_[Phone.REST, line.phones, Phone.REST][np.searchsorted(line.edges, grid)]
    firmness, controls = _TABLE[phones, :1], _TABLE[phones, 1:]
    reach = _BLENDING / HOP
    controls = smooth(firmness * controls, reach) / smooth(firmness, reach)
    if heard := line.heard:
        stamps = (np.arange(len(heard.sounding)) + 0.5) * HOP
        # The mouth stays open through the short silence of a stop.
        sounding = ease(smooth(heard.sounding, 9), 0.0, 0.35)
        controls *= np.interp(grid, stamps, sounding)[:, None]
        controls[:, 0] *= 0.65 + 0.35 * np.interp(grid, stamps, heard.strength)
    shut = _closures(line, times)
    weights = {
        name: np.interp(times, grid, control) * (1 - shut)
        for names, control in zip(_CONTROLS, controls.T, strict=True)
        for name in names
    }
    return weights | {"mouthPressLeft": 0.5 * shut, "mouthPressRight": 0.5 * shut}


def _closures(line: SpokenLine, times: Array) -> Array:
    """(n,) 1 while the lips are together for a p, b or m."""
    shut = np.zeros(len(times))
    for index in np.flatnonzero(np.isin(line.phones, list(BILABIALS))):
        start, end = line.edges[index : index + 2]
        half = max((end - start) / 2 - _SHUTTING / 2, _SHUT / 2)
        rows = slice(*np.searchsorted(times, [start - 2 * _SHUTTING, end + 2 * _SHUTTING]))
        closed = ease(np.abs(times[rows] - (start + end) / 2), half + _SHUTTING, half)
        shut[rows] = np.maximum(shut[rows], closed)
    return shut
