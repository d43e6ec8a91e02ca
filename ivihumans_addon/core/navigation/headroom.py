"""Group people by the headroom that they need, so that each group shares a surface.

Headroom is counted in notches. A set's ceilings are the bits of a number: bit n is set if some
floor has from n to n + 1 notches over it. People with no ceiling between their needs fare alike.
"""

from math import ceil, floor

import numpy as np

from ..arrays import Array
from ..world.layout import GroundSettings
from ..world.scenario import Scenario

NOTCH = 0.05  # metres
NOTCHES = 63
_OVER_THE_CROWN = 0.02  # metres
_DUCKED = 0.85  # of the height: the lowest way that someone takes
_HAIR = 1e-3  # notches
_DEFAULT = GroundSettings().agent_height


class Headroom:
    """Metres. People go by their `own`, and duck down to their `least` if there is no other way."""

    def __init__(self, scenario: Scenario) -> None:
        ground = scenario.ground
        self.usual = float(ground.agent_height)
        heights = np.array([agent.height for agent in scenario.agents], np.float64)
        # Short people are many, so they are told apart less finely.
        notch = np.where(heights + _OVER_THE_CROWN > _DEFAULT, NOTCH, 2 * NOTCH)
        needs = (np.ceil((heights + _OVER_THE_CROWN) / notch - _HAIR) * notch).round(3)
        # With less than a few steps of headroom, two floors could not be told apart.
        least = self.usual if self.usual > _DEFAULT else min(3 * ground.max_step, self.usual)
        self.own: Array = np.maximum(needs, least)
        ducked = (np.ceil(_DUCKED * heights / (2 * NOTCH) - _HAIR) * 2 * NOTCH).round(3)
        # The Agent Height, `usual`, is open even to a giant.
        self.least: Array = np.clip(ducked, least, np.minimum(self.own, self.usual))
        self.now: Array = self.own.copy()  # what each goes by
        span = self.least.min(initial=self.usual), self.own.max(initial=0.0)
        self._low, self._high = (round(each / NOTCH) for each in span)

    def less(self, agent: int, headroom: float) -> float:
        """The next to try. It is the same once there is none."""
        return max(round(headroom - NOTCH, 3), float(self.least[agent]))

    def matters(self, ceilings: int) -> bool:
        """Whether anyone might duck under these."""
        return bool(ceilings % (1 << self._high) >> self._low)


def alike(ceilings: int, usual: float, headroom: float) -> float:
    """The one headroom that stands for all that give the same ground under these ceilings."""
    low, high = sorted((usual / NOTCH, headroom / NOTCH))
    notches = range(floor(low + _HAIR), min(ceil(high - _HAIR), NOTCHES))
    between = [notch for notch in notches if ceilings >> notch & 1]
    if not between or headroom == usual:
        return usual
    return round(NOTCH * (between[-1] + 1 if headroom > usual else between[0]), 3)
