"""Set Workbench and Cycles up for a movie's quality, in the worker's copy of the scene."""

from typing import Any

import bpy
import gpu

from ...base.flat_materials import flatten_people

# A custom property of the world that lights a panorama.
PHOTOGRAPHED = "ivihumans_photographed"

_DRAFT_SAMPLES = 4
_FINISHED_SAMPLES = 32
_ENLARGED = 150  # percent


def is_photographed(scene: bpy.types.Scene) -> bool:
    return scene.world is not None and PHOTOGRAPHED in scene.world


def dress_workbench(scene: Any) -> None:
    shading = scene.display.shading
    is_flat = shading.light == "STUDIO" and not (shading.show_shadows or shading.show_cavity)
    if is_flat and not is_photographed(scene):
        _add_depth(scene)
    if shading.color_type == "MATERIAL":
        shading.color_type = "TEXTURE"  # A material without one keeps its colour.
    flatten_people(256)
    # Workbench shows only the viewport colour, which few authors ever change from its grey.
    for material in bpy.data.materials:
        if material.node_tree and all(abs(c - 0.8) < 1e-4 for c in material.diffuse_color[:3]):
            for node in material.node_tree.nodes:
                if node.type == "BSDF_PRINCIPLED":
                    socket: Any = node.inputs["Base Color"]
                    material.diffuse_color = (*socket.default_value[:3], 1.0)


def _add_depth(scene: Any) -> None:
    """Light, shadows, shaded corners and a sky, where the author has left Workbench flat."""
    display, shading, world = scene.display, scene.display.shading, scene.world
    view = scene.view_settings
    if view.view_transform == "AgX" and not view.exposure:
        # Blender's usual film is for lamps far brighter than Workbench's.
        view.view_transform, view.exposure, shading.studio_light = "Standard", 0.3, "paint.sl"
    shading.show_cavity, shading.cavity_type = True, "WORLD"
    shading.cavity_ridge_factor, shading.cavity_valley_factor = 0.0, 1.0
    display.matcap_ssao_distance = 0.35 / scene.unit_settings.scale_length
    shading.show_shadows, shading.shadow_intensity = True, 0.35
    lamps = (obj for obj in scene.objects if obj.type == "LIGHT" and not obj.hide_render)
    sun = next((obj for obj in lamps if obj.data.type == "SUN"), None)
    x, y, z = sun.matrix_world.col[2].xyz.normalized() if sun else (-0.35, -0.45, 0.82)
    display.light_direction = (-x, z, y)  # towards the light, in Workbench's own axes
    for node in world.node_tree.nodes if world and world.node_tree else ():
        if node.type == "BACKGROUND" and not node.inputs["Color"].is_linked:
            strength = node.inputs["Strength"].default_value
            world.color = [strength * c for c in node.inputs["Color"].default_value[:3]]


def use_cycles(scene: Any) -> None:
    """A scene that was set up for Cycles keeps its own sampling."""
    import _cycles  # pyright: ignore[reportMissingImports]

    if scene.render.engine != "CYCLES":
        scene.render.engine = "CYCLES"
        scene.cycles.samples = _FINISHED_SAMPLES
        scene.cycles.use_denoising = _cycles.with_openimagedenoise
    scene.render.use_persistent_data = True


def hurry_cycles(scene: Any) -> None:
    scene.cycles.samples = _DRAFT_SAMPLES
    scene.cycles.denoising_prefilter = scene.cycles.denoising_quality = "FAST"


def imitate_workbench(scene: Any) -> None:
    """Make Cycles quick, with an even ambient light, so that a scene with no lamps shows too."""
    hurry_cycles(scene)
    cycles = scene.cycles
    cycles.use_fast_gi, cycles.fast_gi_method, cycles.ao_bounces_render = True, "REPLACE", 1
    world = scene.world = bpy.data.worlds.new("Ambient")
    world.use_nodes = True
    tree: Any = world.node_tree
    background = next(node for node in tree.nodes if node.type == "BACKGROUND")
    background.inputs["Color"].default_value = (0.45, 0.45, 0.45, 1.0)
    world.light_settings.distance = 0.5 / scene.unit_settings.scale_length


def is_cropped(scene: bpy.types.Scene) -> bool:
    """Whether a render region makes the pictures smaller than the scene's resolution."""
    return scene.render.use_border and scene.render.use_crop_to_border


def spare_the_processor(scene: Any) -> None:
    """Without a graphics card, one larger pass smooths edges in half the time of five passes."""
    render = scene.render
    if gpu.platform.device_type_get() != "SOFTWARE" or is_cropped(scene):
        return
    scene.display.render_aa, render.resolution_percentage = "OFF", _ENLARGED
    render.stamp_font_size = render.stamp_font_size * _ENLARGED // 100
