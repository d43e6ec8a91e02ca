"""The story's viewer: an agent, a camera, the viewport, or the automatic camera."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .company import Company
from .setting import Setting
from .shots import Shots
from .viewing import Viewpoint, feet_under

_FORESEEN = (0.0, 0.6, 1.2)  # seconds ahead for which a moving viewer's view is kept clear
_FASTEST = 3.0  # m/s; any faster is a cut


class Views(NamedTuple):
    """A message: where the cameras are, by name. "" is the scene's, or the viewport if `live`."""

    cameras: Mapping[str, Viewpoint]
    live: bool = False


class Viewer:
    def __init__(self, setting: Setting, company: Company, agent: int, shots: Shots | None) -> None:
        """`agent` is -1 where the viewer is a camera."""
        self.agent, self.shots = agent, shots
        self.views = Views({})
        self.camera = ""  # the last that a scene has named
        self._company, self._bodies = company, setting.situation.bodies
        self._last: Array | None = None
        self._drift = np.zeros(3)  # m/s

    @property
    def is_automatic(self) -> bool:
        return self.agent < 0 and self.shots is not None and not self.views.live

    @property
    def comes_along(self) -> bool:
        """Whether it is the story that places the viewer."""
        return self.is_automatic or (self.agent >= 0 and self._company.obeys(self.agent))

    @property
    def feet(self) -> Array | None:
        viewpoint = self.viewpoint()
        return feet_under(viewpoint.eye) if viewpoint else None

    def viewpoint(self, camera: str | None = None) -> Viewpoint | None:
        """Now, or once this camera has taken over."""
        if self.agent >= 0:
            eye = self._bodies.eyes_of(self.agent)
            return Viewpoint(eye) if np.isfinite(eye).all() else None
        if self.shots and self.is_automatic:
            return None if self.shots.eye is None else Viewpoint(self.shots.eye)
        name = self.camera if camera is None else camera
        return self.views.cameras.get("" if self.views.live else name)

    def track(self, seconds: float) -> None:
        """Call every so many seconds."""
        viewpoint, last = self.viewpoint(), self._last
        self._last = viewpoint.eye.copy() if viewpoint else None
        drift = (viewpoint.eye - last) / seconds if viewpoint and last is not None else np.zeros(3)
        self._drift = drift * (np.linalg.norm(drift) < _FASTEST and not self.comes_along)

    def eyes(self) -> list[Array]:
        """Where it is and is about to be; and the automatic camera, if that films beside it."""
        viewpoint, foreseen = self.viewpoint(), _FORESEEN if self._drift.any() else _FORESEEN[:1]
        eyes = [viewpoint.eye + seconds * self._drift for seconds in foreseen] if viewpoint else []
        if self.agent >= 0 and self.shots and self.shots.eye is not None:
            eyes.append(self.shots.eye)
        return eyes
