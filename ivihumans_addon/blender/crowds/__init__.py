"""Crowds: populating areas, entrances and exits, densities and trajectories."""

import bpy
from bpy.props import PointerProperty

from . import overlay
from .authoring import add_entrance, add_to_mix, paint_crowd, populate, set_crowd, set_crowd_camera
from .feature import Crowds
from .measures import density_map, export_trajectories, show_density
from .settings import CLASSES, POINTER, CrowdSettings, SceneCrowds

__all__ = [
    "CLASSES",
    "FEATURE",
    "add_entrance",
    "add_to_mix",
    "density_map",
    "export_trajectories",
    "paint_crowd",
    "populate",
    "set_crowd",
    "set_crowd_camera",
    "show_density",
]


FEATURE = Crowds()

_OWNERS = {bpy.types.Object: CrowdSettings, bpy.types.Scene: SceneCrowds}


def attach() -> None:
    for owner, group in _OWNERS.items():
        setattr(owner, POINTER, PointerProperty(type=group))
    overlay.show()


def detach() -> None:
    overlay.hide()
    for owner in _OWNERS:
        delattr(owner, POINTER)
