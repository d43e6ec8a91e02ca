"""The settings that Blender keeps twice, for the viewport and for renders."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...base.units import unit_scale
from .references import node_trees, used_by_modifiers
from .shapes import vertices_of

_FINE_EDGE = 0.08  # metres
# By a modifier's type: the viewport's setting, and the render's.
_LEVELS = {
    "SUBSURF": ("levels", "render_levels"),
    "MULTIRES": ("levels", "render_levels"),
    "SCREW": ("steps", "render_steps"),
    "OCEAN": ("viewport_resolution", "resolution"),
}


class Detail(NamedTuple):
    """A setting of the viewport, and the value at which it shows what a render does."""

    owner: Any
    name: str
    value: Any

    @property
    def differs(self) -> bool:
        return getattr(self.owner, self.name) != self.value


def render_details(scene: bpy.types.Scene, obj: bpy.types.Object) -> list[Detail]:
    """Of the object, and of those that its modifiers use."""
    objects = [obj]
    for each in objects:
        used = (block for block in used_by_modifiers(each) if isinstance(block, bpy.types.Object))
        objects += [other for other in dict.fromkeys(used) if other not in objects]
    return [detail for each in objects for detail in _details(scene.render, each)]


def moving_details(scene: bpy.types.Scene, obj: Any) -> list[Detail]:
    """For each step of a run: without a last subdivision that only smooths a fine mesh.

    That can take a second at each frame, and moves no vertex by more than a centimetre or two.
    """
    details, last = render_details(scene, obj), obj.modifiers[-1] if obj.modifiers else None
    if not (last and last.type == "SUBSURF" and obj.type == "MESH" and obj.data.edges):
        return details
    ends = np.empty((len(obj.data.edges), 2), np.int32)
    obj.data.edges.foreach_get("vertices", ends.ravel())
    edges = np.diff(vertices_of(obj.data)[ends], axis=1)[:, 0] * obj.matrix_world.to_scale()
    if np.percentile(np.linalg.norm(edges, axis=1), 90) * unit_scale(scene) > _FINE_EDGE:
        return details
    return [*(each for each in details if each.owner != last), Detail(last, "show_viewport", False)]


def _details(render: Any, obj: Any) -> Iterator[Detail]:
    for modifier in obj.modifiers:
        yield Detail(modifier, "show_viewport", modifier.show_render)
        if modifier.show_render:
            yield from _modifier_details(render, modifier)
    if isinstance(obj.data, bpy.types.Curve):
        for axis in "uv":
            if resolution := getattr(obj.data, f"render_resolution_{axis}"):
                # The curve's own setting would overwrite each spline's.
                owners: Iterable[Any] = [obj.data] if obj.type == "FONT" else obj.data.splines
                yield from (Detail(each, f"resolution_{axis}", resolution) for each in owners)
    elif obj.type == "META":
        yield Detail(obj.data, "resolution", obj.data.render_resolution)


def _modifier_details(render: Any, modifier: Any) -> Iterator[Detail]:
    if modifier.type in _LEVELS:
        shown, rendered = _LEVELS[modifier.type]
        yield Detail(modifier, shown, getattr(modifier, rendered))
        if shown == "levels" and render.use_simplify:
            yield Detail(render, "simplify_subdivision", render.simplify_subdivision_render)
    elif modifier.type == "NODES":
        nodes = (node for tree in node_trees(modifier.node_group) for node in tree.nodes)
        # Muted, it gives false.
        yield from (Detail(n, "mute", True) for n in nodes if n.type == "IS_VIEWPORT")
    elif modifier.type == "PARTICLE_SYSTEM":
        particles = modifier.particle_system.settings
        if particles.render_type in ("OBJECT", "COLLECTION"):
            yield Detail(particles, "display_method", "RENDER")
            yield Detail(particles, "display_percentage", 100)
            yield Detail(particles, "child_percent", particles.rendered_child_count)
            if render.use_simplify:
                children = render.simplify_child_particles_render
                yield Detail(render, "simplify_child_particles", children)
