"""Panoramas' part in runs and checks."""

from collections.abc import Sequence
from typing import Any

from ....core.problems import skipping
from ...pipeline.feature import Feature
from .authoring import require_panorama
from .building import has_other_unit, refresh
from .settings import panorama_objects


class PanoramaFeature(Feature):
    order = 5  # before the crowds, which are laid out on its floor

    def prepare(self, context: Any) -> None:
        for root in panorama_objects(context.scene):
            if has_other_unit(context.scene, root) and not root.library:
                refresh(root)

    def check(self, context: Any, directors: Sequence[object]) -> None:
        for root in panorama_objects(context.scene):
            with skipping(root, stops=False):
                require_panorama(root)


FEATURE = PanoramaFeature
