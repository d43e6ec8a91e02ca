"""The measures of the grid that ground is built on."""

from math import ceil, cos, tan
from typing import NamedTuple

from ...world.layout import GroundSettings
from ..surface import TILE

WALL_REACH = 0.5  # metres beyond an agent's radius up to which the nearest wall is known
_HAIR = 1e-3  # metres, so that a ceiling at just the height is passed


class Grid(NamedTuple):
    """Metres, but for the counts of cells."""

    cell: float
    radius: float
    height: float
    step: float
    least_upward: float  # of a unit normal, for its triangle to be stood on
    grade: float  # the steepest rise for each metre
    apron: int  # cells round a tile that are built with it, for the walls there
    side: int  # cells along a tile with its apron

    @classmethod
    def of(cls, settings: GroundSettings) -> "Grid":
        cell = float(min(settings.cell_size, settings.agent_radius / 2))
        grade = tan(settings.max_slope)
        apron = min(ceil((settings.agent_radius + WALL_REACH) / cell - 1e-6), 2 * TILE)
        return cls(
            cell=cell,
            radius=float(settings.agent_radius),
            height=float(settings.agent_height) - _HAIR,
            # A slope must not be taken for a flight of steps that are too high.
            step=max(settings.max_step, 1.5 * cell * grade) + 2e-3,
            least_upward=cos(settings.max_slope) - 1e-4,
            grade=grade,
            apron=apron,
            side=TILE + 2 * apron,
        )

    def under(self, headroom: float) -> "Grid":
        """For people who need this much."""
        return self._replace(height=headroom - _HAIR)
