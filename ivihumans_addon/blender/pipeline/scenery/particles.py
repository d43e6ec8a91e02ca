"""Tell the particle systems that a run must follow from a still scatter, and from weather."""

from typing import Any

import bpy
import numpy as np

from ...base.units import unit_scale

_THIN = 0.15  # metres across: rain, snow, sparks and leaves


def sources_of(settings: Any) -> list[Any]:
    """The objects that its particles are."""
    if settings.render_type == "COLLECTION" and settings.instance_collection:
        return list(settings.instance_collection.all_objects)
    return [settings.instance_object] * bool(
        settings.render_type == "OBJECT" and settings.instance_object
    )


def is_lively(system: Any) -> bool:
    """Its particles move by physics, or are born or die while the scene plays."""
    settings, scene = system.settings, bpy.context.scene
    if settings.type == "HAIR":
        return system.use_hair_dynamics
    shortest = settings.lifetime * (1 - settings.lifetime_random)
    born = not settings.show_unborn and settings.frame_end > scene.frame_start
    dies = not settings.use_dead and settings.frame_start + shortest < scene.frame_end
    return settings.physics_type != "NO" or born or dies


def is_weather(system: Any) -> bool:
    """Emitted, and too small to stop a walker or a look."""
    settings = system.settings
    if settings.type == "HAIR" or not is_lively(system):
        return False
    size = settings.particle_size * unit_scale(bpy.context.scene)
    return all(size * np.median(_sides(each, settings)) < _THIN for each in sources_of(settings))


def _sides(source: Any, settings: Any) -> Any:
    if source.instance_collection:
        return np.inf
    return np.ptp(source.bound_box, axis=0) * np.abs(
        source.scale if settings.use_scale_instance else 1
    )
