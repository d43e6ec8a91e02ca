"""Before a run, bring what was made in metres in line with the unit scale that the scene has."""

from typing import Any

from ...base.true_size import follow_unit_scale, off_size
from ..behaviour.presets import misfitted, refit_presets
from ..feature import Feature


class UnitScaleFeature(Feature):
    order = 0

    def prepare(self, context: Any) -> None:
        follow_unit_scale(context.scene)
        refit_presets(context)

    def unprepared(self, context: Any) -> str | None:
        return "the unit scale" if off_size(context.scene) or misfitted(context.scene) else None


FEATURE = UnitScaleFeature
