"""The calls of stills in `api`."""

from .authoring import add_posed_person, posed_people, repose_people, swap_people
from .composing import compose_for_camera
from .freezing import freeze, unfreeze

__all__ = [
    "add_posed_person",
    "compose_for_camera",
    "freeze",
    "posed_people",
    "repose_people",
    "swap_people",
    "unfreeze",
]
