"""The calls of panoramas in `api`."""

from .authoring import (
    add_panorama,
    panorama_camera,
    panorama_floor,
    panoramas,
    remove_panorama,
    set_panorama,
)
from .marks import mark_panorama, marks
from .tours import add_to_tour

__all__ = [
    "add_panorama",
    "add_to_tour",
    "mark_panorama",
    "marks",
    "panorama_camera",
    "panorama_floor",
    "panoramas",
    "remove_panorama",
    "set_panorama",
]
