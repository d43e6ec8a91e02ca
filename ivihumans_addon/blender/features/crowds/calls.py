"""The calls of crowds in `api`."""

from .authoring import (
    add_entrance,
    add_to_mix,
    paint_crowd,
    populate,
    set_activity,
    set_crowd,
    set_crowd_camera,
)
from .listings import crowd_strokes, crowds, entrances, mix
from .measures import density_map, export_trajectories, show_density

__all__ = [
    "add_entrance",
    "add_to_mix",
    "crowd_strokes",
    "crowds",
    "density_map",
    "entrances",
    "export_trajectories",
    "mix",
    "paint_crowd",
    "populate",
    "set_activity",
    "set_crowd",
    "set_crowd_camera",
    "show_density",
]
