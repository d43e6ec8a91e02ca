"""Track the viewer's position during a run: a camera, or the viewport's own view."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ....core.story.director import StoryDirector
from ....core.story.units import Story
from ....core.story.viewer import Views
from ....core.story.viewing import Viewpoint
from ....core.world.stage import Inputs
from ...base.units import in_metres, unit_scale, world_matrix
from ...pipeline.cameras import own_camera
from ...pipeline.feature import Watcher


def director_of(run: Any) -> StoryDirector | None:
    directors = run.simulation.directors if run else ()
    return next((each for each in directors if isinstance(each, StoryDirector)), None)


def _viewpoint(matrix: Any, scene: bpy.types.Scene) -> Viewpoint:
    placed = in_metres(matrix, unit_scale(scene))
    return Viewpoint(placed[:3, 3], -placed[:3, 2] / max(np.linalg.norm(placed[:3, 2]), 1e-12))


def _viewport(context: Any) -> Any:
    """The largest one's view, unless that is through a camera, or has no perspective and no eye."""
    areas = [area for area in context.screen.areas if area.type == "VIEW_3D"]
    if not areas:
        return None
    view = max(areas, key=lambda area: area.width * area.height).spaces.active.region_3d
    return view if view.view_perspective == "PERSP" else None


def camera_views(scene: bpy.types.Scene, story: Story, frame: float) -> Views:
    cameras = {each.camera.text: scene.objects.get(each.camera.text) for each in story.scenes}
    cameras[""] = own_camera(scene, frame)
    return Views({name: _viewpoint(world_matrix(c), scene) for name, c in cameras.items() if c})


def watch_viewer(run: Any) -> Watcher | None:
    if not (director := director_of(run)):
        return None
    story = director.manager.play.story

    def watch(context: Any, inputs: Inputs) -> Inputs:
        scene = context.scene
        if run.live and context.screen and not bpy.app.background and (view := _viewport(context)):
            views = Views({"": _viewpoint(view.view_matrix.inverted(), scene)}, live=True)
        else:
            views = camera_views(scene, story, run.frame)
        return replace(inputs, messages=(views, *inputs.messages))

    return watch
