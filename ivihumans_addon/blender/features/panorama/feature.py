"""Panoramas' part in a check."""

from collections.abc import Sequence
from typing import Any

from ....core.problems import skipping
from ...pipeline.feature import Feature
from .authoring import require_panorama
from .settings import panorama_objects


class PanoramaFeature(Feature):
    order = 40

    def check(self, context: Any, directors: Sequence[object]) -> None:
        for root in panorama_objects(context.scene):
            with skipping(root, stops=False):
                require_panorama(root)


FEATURE = PanoramaFeature
