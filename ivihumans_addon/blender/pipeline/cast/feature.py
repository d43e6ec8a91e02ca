"""Declare the path of a motion library's folder, so that it outlasts a Save As."""

from collections.abc import Iterable
from typing import Any

from ..feature import Feature
from ..rigs.settings import bake_settings


class Cast(Feature):
    def path_settings(self, owner: Any) -> Iterable[tuple[Any, str]]:
        return [(bake_settings(owner), "library_folder")]


FEATURE = Cast
