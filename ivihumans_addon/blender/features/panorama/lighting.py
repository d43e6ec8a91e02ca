"""A panorama's materials, and the world that lights people as the photograph would.

The picture itself is emitted by meshes that only the camera sees. The floor is diffuse, with the
picture divided by the light that falls on it, so it shows as the picture until something shades it.
"""

from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.panorama.light import direction, floor_light, light_map, rough_floor_light, with_sun
from ....core.srgb import to_linear
from ...base.lifetimes import OPEN_FILE
from ...base.units import unit_scale
from ...pipeline.render.engines import PHOTOGRAPHED
from .settings import built_projection, panorama_objects, panorama_settings, parts_of, projection_of

_SAMPLED = (256, 128)  # pixels to which the picture is reduced for its light
_LIGHT = "ivihumans_light"  # on a panorama: its environment map
_SUNLIKE = "ivihumans_sunlike"  # on that map: the brightness from which EEVEE casts shadows
_CONTACT = 0.7  # metres above the floor within which a body darkens it
_last_reduced: dict[tuple[Any, ...], Array] = OPEN_FILE.own({})


def _reduced(image: Any) -> Array:
    """(h, w, 3) linear colours. The last is kept, as a slider asks again and again."""
    key = (image.session_uid, image.filepath, *image.size, image.colorspace_settings.name)
    if key not in _last_reduced:
        copy = image.copy()
        pixels = np.full((*_SAMPLED[::-1], 4), 0.5, np.float32)
        if copy.size[0]:
            copy.scale(*_SAMPLED)
            copy.pixels.foreach_get(pixels.ravel())
        bpy.data.images.remove(copy)
        colours = np.maximum(np.nan_to_num(pixels[..., :3], posinf=0), 0).astype(float)
        if not image.is_float and image.colorspace_settings.name == "sRGB":
            colours = to_linear(colours)
        _last_reduced.clear()
        _last_reduced[key] = colours
    return _last_reduced[key]


def is_clipped(image: Any) -> bool:
    """Whether it stops at white, as all but HDR pictures do."""
    return bool(_reduced(image).max() <= 1.001)


def picture_light(root: Any) -> Array:
    """The environment map of the picture alone."""
    image = panorama_settings(root).image
    return light_map(projection_of(root), _reduced(image), is_clipped(image))


def _tree_of(block: Any) -> Any:
    """Emptied."""
    if bpy.app.version < (5, 0):
        block.use_nodes = True
    block.node_tree.animation_data_clear()
    block.node_tree.nodes.clear()
    return block.node_tree


def _node(tree: Any, kind: str, *inputs: Any, **settings: Any) -> Any:
    """Each input is a node, a value or None, in the order of its sockets."""
    node = tree.nodes.new(f"ShaderNode{kind}")
    node.location = (220 * len(tree.nodes), -80 * (len(tree.nodes) % 3))
    for name, value in settings.items():
        setattr(node, name, value)
    for socket, source in zip(node.inputs, inputs, strict=False):
        if isinstance(source, bpy.types.Node):
            tree.links.new(source.outputs[0], socket)
        elif source is not None:
            socket.default_value = source
    return node


def _own_material(root: Any, role: str) -> Any:
    """That of the floor or the dome, unless a duplicate of the panorama has it too."""
    (part, *_), family = parts_of(root, role), {obj.data for obj in root.children}
    material = part.data.materials[0] if part.data.materials else None
    users = bpy.data.user_map(subset=[material], value_types={"MESH"})[material] if material else ()
    if material is None or part.data.users > 1 or not family.issuperset(users):
        material = bpy.data.materials.new(f"{root.name} {role.title()}")
    cycles: Any = material.cycles
    cycles.emission_sampling = "NONE"
    material.roughness, material.specular_intensity = 1.0, 0.0
    return material


def _picture(tree: Any, image: Any) -> tuple[Any, Any]:
    texture = _node(tree, "TexImage", image=image, interpolation="Cubic")
    tree.nodes.active = texture  # which Solid shading shows
    return texture, _node(tree, "Emission", texture)


def relight(root: Any) -> tuple[Any, Any]:
    """Make its environment map anew. Returns the floor's material, and that of all the rest."""
    settings = panorama_settings(root)
    sun = direction(settings.sun_azimuth, settings.sun_elevation)
    light = settings.brightness * with_sun(picture_light(root), settings.sun, sun) + 1e-4
    _store_light(root, light)

    backdrop, floor = _own_material(root, "DOME"), _own_material(root, "FLOOR")
    tree = _tree_of(backdrop)
    _node(tree, "OutputMaterial", _picture(tree, settings.image)[1])
    _shade_floor(_tree_of(floor), root, light)
    return floor, backdrop


def _shade_floor(tree: Any, root: Any, light: Array) -> None:
    settings, falling = panorama_settings(root), floor_light(light)
    texture, emitted = _picture(tree, settings.image)
    # A floor of linear depth slopes, but is lit as the level one in the picture was.
    up = _node(tree, "CombineXYZ", 0, 0, 1)
    # Under light that comes from all round, this is what keeps feet on the ground.
    contact = _node(tree, "AmbientOcclusion", (1, 1, 1, 1), None, up, samples=2)
    contact.inputs["Distance"].default_value = _CONTACT / unit_scale(root.users_scene[0])
    picture = texture
    for _ in range(2):
        picture = _node(tree, "VectorMath", picture, contact, operation="MULTIPLY")
    colour = _node(tree, "VectorMath", picture, falling.tolist(), operation="DIVIDE")
    diffuse = _node(tree, "BsdfDiffuse", colour, None, up)
    shaded = _node(tree, "MixShader", settings.shadow, emitted, diffuse)
    _node(tree, "OutputMaterial", shaded, target="CYCLES")

    # EEVEE's light is only roughly that, so there it may darken the picture but not brighten it.
    unshaded = 0.82 * rough_floor_light(light, root[_LIGHT][_SUNLIKE])
    lit = _node(tree, "ShaderToRGB", _node(tree, "BsdfDiffuse", (1, 1, 1, 1), None, up))
    share = _node(tree, "Math", lit, unshaded, operation="DIVIDE", use_clamp=True)
    shaded = _node(
        tree, "MixShader", settings.shadow, emitted, _node(tree, "Emission", picture, share)
    )
    _node(tree, "OutputMaterial", shaded, target="EEVEE")


def _store_light(root: Any, light: Array) -> None:
    forget_light(root)
    image: Any = bpy.data.images.new(f"{root.name} Light", *light.shape[1::-1], float_buffer=True)
    pixels = np.pad(light, ((0, 0), (0, 0), (0, 1)), constant_values=1)
    image.pixels.foreach_set(pixels.astype(np.float32).ravel())
    image.pack()
    image[_SUNLIKE] = float(min(light.max() / 3, 100 * floor_light(light).mean()))
    root[_LIGHT] = image


def forget_light(root: Any) -> None:
    image = root.pop(_LIGHT, None)
    if image and not any(obj.get(_LIGHT) == image for obj in bpy.data.objects):
        bpy.data.images.remove(image)


def light_scene(scene: Any) -> None:
    """Give it a world with the light of whichever panorama its camera is in, or its own back."""
    roots = [root for root in panorama_objects(scene) if root.get(_LIGHT)]
    settings, ours = panorama_settings(scene), scene.world and PHOTOGRAPHED in scene.world
    if not roots:
        if ours:
            world, scene.world, settings.earlier_world = scene.world, settings.earlier_world, None
            bpy.data.batch_remove([] if world.users else [world])
        return
    if not ours:
        settings.earlier_world = scene.world
    if not ours or scene.world.users > 1:
        world = scene.world = bpy.data.worlds.new("Panorama Light")
        world[PHOTOGRAPHED] = True
        cycles: Any = world.cycles
        cycles.sampling_method, cycles.sample_map_resolution = "MANUAL", _SAMPLED[0]
    scene.world.sun_threshold = min(root[_LIGHT][_SUNLIKE] for root in roots)
    tree, shader = _tree_of(scene.world), None
    rays = _node(tree, "TexCoord")
    for root in roots:
        turned = _node(tree, "VectorRotate", rays, rotation_type="Z_AXIS", invert=True)
        _drive(turned.inputs["Angle"], "heading", root, heading="ROT_Z")
        sky = _node(tree, "Background", _node(tree, "TexEnvironment", turned, image=root[_LIGHT]))
        if shader:
            sky = _node(tree, "MixShader", None, shader, sky)
            _drive_by_camera(sky.inputs[0], root, built_projection(root).reach / unit_scale(scene))
        shader = sky
    _node(tree, "OutputWorld", shader)


def _drive(socket: Any, expression: str, root: Any, **channels: str) -> Any:
    """Blender works out so simple an expression itself, even with scripts turned off."""
    driver = socket.driver_add("default_value").driver
    driver.expression = expression
    for name, channel in channels.items():
        variable = driver.variables.new()
        variable.name, variable.type = name, "TRANSFORMS"
        variable.targets[0].id, variable.targets[0].transform_type = root, channel
    return driver


def _drive_by_camera(socket: Any, root: Any, reach: float) -> None:
    inside = f"max(abs(x - eye_x), abs(y - eye_y)) < {reach:.3f}"
    driver = _drive(socket, inside, root, x="LOC_X", y="LOC_Y")
    for axis, name in enumerate(("eye_x", "eye_y")):
        variable = driver.variables.new()
        variable.name, variable.type = name, "CONTEXT_PROP"
        variable.targets[0].context_property = "ACTIVE_SCENE"
        variable.targets[0].data_path = f"camera.matrix_world[3][{axis}]"
