"""Sight passes where a render shows what is behind."""

import bpy
import numpy as np
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.scenery.reading import read_scenery
from ivihumans.ivihumans_addon.blender.pipeline.senses.scene_caster import SceneCaster
from ivihumans.ivihumans_addon.core.perception.caster import solid_distance
from ivihumans.ivihumans_addon.core.perception.embree import EmbreeCaster
from ivihumans.ivihumans_addon.core.world.stage import Stage
from sets import add_camera, box, mesh_object
from shading import Nodes, geometry_nodes, glass, material, picture
from shoots import events_of, hall, key_linearly, walker


def sheet(made, y=0, width=2):
    """Upright across X = 2, with a UV map."""
    corners = [(2, y, 0), (2, y + width, 0), (2, y + width, 2), (2, y, 2)]
    obj = mesh_object("Sheet", corners, [(0, 1, 2, 3)])
    obj.data.uv_layers.new()
    obj.data.materials.append(made)
    return obj


def passes(*ys):
    """Whether a look along X passes at each Y, by both casters. Sound never does."""
    reading, origins = read_scenery(bpy.context), np.array([(0, y, 1.02) for y in ys])
    stage, rays = (
        Stage(reading.scenery),
        (np.tile([1.0, 0, 0], (len(ys), 1)), np.full(len(ys), 3.0)),
    )
    one, other = (
        c.cast(origins, *rays) for c in (SceneCaster(reading, stage), EmbreeCaster(stage))
    )
    assert np.array_equal(one.thing, other.thing) and (solid_distance(one) < 2.1).all()
    return (one.thing < 0).tolist()


def principled(**inputs):
    return lambda n: n("BsdfPrincipled", {k.replace("_", " "): v for k, v in inputs.items()})


def mixed(share):
    return lambda n: n("MixShader", {0: share(n), 1: n("BsdfTransparent"), 2: n("BsdfDiffuse")})


def grouped(alpha):
    def surface(n):
        tree = bpy.data.node_groups.new("Group", "ShaderNodeTree")
        tree.interface.new_socket("Alpha", socket_type="NodeSocketFloat")
        tree.interface.new_socket("Out", in_out="OUTPUT", socket_type="NodeSocketShader")
        inner = Nodes(tree)
        shader = inner("BsdfPrincipled", {"Alpha": inner("NodeGroupInput")})
        inner("NodeGroupOutput", {0: shader}, out=None)
        return n("NodeReroute", {0: n("Group", {0: alpha}, node_tree=tree)})

    return surface


def textured(image):
    return lambda n: principled(Alpha=n("TexImage", out="Alpha", image=image()))(n)


CLEAR = {
    "glass": lambda n: n("BsdfGlass", {"Roughness": 0}),
    "transmission": principled(Transmission_Weight=1, Roughness=0.02),
    "rough glass that bends nothing": principled(Transmission_Weight=1, IOR=1.0),
    "alpha": principled(Alpha=0.2),
    "a pane that reflects at a slant": mixed(lambda n: n("Fresnel")),
    "hidden from the camera by a light path": mixed(lambda n: n("LightPath", out="Is Shadow Ray")),
    "added": lambda n: n("AddShader", {0: n("BsdfTransparent"), 1: n("BsdfDiffuse")}),
    "a group": grouped(0.0),
    "a clear picture": textured(lambda: picture([[0, 0], [0, 0]])),
    "inverted": lambda n: principled(Alpha=n("Invert", {"Color": (1, 1, 1, 1)}))(n),
}
OPAQUE = {
    "plain": principled(),
    "frosted": principled(Transmission_Weight=1, Roughness=0.9),
    "metal": principled(Transmission_Weight=1, Roughness=0, Metallic=1),
    "black glass": lambda n: n("BsdfGlass", {"Roughness": 0, "Color": (0, 0, 0, 1)}),
    "nearly solid": principled(Alpha=0.95),
    "casting no shadow": mixed(lambda n: n("LightPath", out="Is Camera Ray")),
    "a solid group": grouped(1.0),
    "a solid picture": textured(lambda: picture([[1, 1], [1, 1]])),
    "a glass node left over": lambda n: (n("BsdfGlass"), n("BsdfDiffuse"))[1],
    "muted": lambda n: n("MixShader", {1: n("BsdfDiffuse"), 2: n("BsdfTransparent")}, mute=True),
}


@pytest.mark.slow
def test_agents_see_through_what_cycles_does(scene, tmp_path):
    """Behind each sheet is a narrow light, which shows as a sharp stripe if the sheet is clear."""
    cases = CLEAR | OPAQUE
    glow = material(lambda n: n("Emission"))
    for number, surface in enumerate(cases.values()):
        sheet(material(surface), 2 * number)
        light = box("Light", (5, 2 * number + 0.75, 0), (5.01, 2 * number + 1.25, 2))
        light.data.materials.append(glow)
    expected = {name: name in CLEAR for name in cases}
    assert dict(zip(cases, passes(*(2 * np.arange(len(cases)) + 1)), strict=True)) == expected

    lens = add_camera((0, len(cases), 1), (1, len(cases), 1)).data
    lens.type, lens.ortho_scale = "ORTHO", 2 * len(cases)
    render = scene.render
    render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 64, False
    render.resolution_x, render.resolution_y = 16 * len(cases), 8
    render.image_settings.file_format, render.filepath = "OPEN_EXR", str(tmp_path / "sheets.exr")
    bpy.ops.render.render(write_still=True)
    pixels = np.reshape(bpy.data.images.load(render.filepath).pixels, (8, len(cases), 16, 4))
    rows = pixels[..., 0].mean(axis=0)[::-1]
    contrast = rows[:, 7:9].mean(axis=1) - rows[:, 2:4].mean(axis=1)
    assert dict(zip(cases, (contrast > 0.3).tolist(), strict=True)) == expected


def glazed_wall():
    corners = [(2, y, z) for y in (0, 1, 2, 3) for z in (0, 2)]
    wall = mesh_object("Wall", corners, [(n, n + 2, n + 3, n + 1) for n in (0, 2, 4)])
    for made in (material(principled()), glass()):
        wall.data.materials.append(made)
    wall.data.polygons[1].material_index = 1
    return wall


@pytest.mark.parametrize("moves", [False, True])
def test_only_the_window_of_a_wall_is_clear(scene, moves):
    wall = glazed_wall()
    if moves:
        key_linearly(wall, "location", {1: (0, 0, 0), 50: (1, 0, 0)})
        scene.frame_set(1)
    assert passes(0.5, 1.5, 2.5) == [False, True, False]


def test_the_switches_overrule_the_materials(scene):
    wall = glazed_wall()
    for see_through, expected in ((True, [1, 1]), (False, [0, 0]), (None, [0, 1])):
        api.tag(wall, see_through=see_through)
        assert passes(0.5, 1.5) == expected
    wall.ivihumans_senses.see_through = wall.ivihumans_senses.opaque = True
    assert not wall.ivihumans_senses.see_through


def test_materials_of_the_object_and_of_geometry_nodes_count(scene):
    first = sheet(material(principled()))
    twin, third = first.copy(), sheet(None, 4)
    scene.collection.objects.link(twin)
    twin.location.y, twin.material_slots[0].link = 2, "OBJECT"
    twin.material_slots[0].material = glass()
    geometry_nodes(third, lambda n, own: n("GeometryNodeSetMaterial", {0: own, 2: glass()}))
    assert passes(1, 3, 5) == [False, True, True]


@pytest.mark.parametrize("through_gltf", [False, True])
def test_a_hole_in_a_picture_is_where_it_is_painted(scene, tmp_path, through_gltf):
    def cut_out(n):
        alpha = n("TexImage", out="Alpha", image=picture([[1, 1, 0, 1]] * 4))
        return principled(Alpha=n("Math", {0: alpha}, operation="ROUND"))(n)

    sheet(material(cut_out), width=4)
    sheet(material(CLEAR["transmission"]), 4), sheet(material(CLEAR["alpha"]), 6)
    sheet(material(principled()), 8)
    if through_gltf:
        bpy.ops.export_scene.gltf(filepath=str(tmp_path / "set.glb"))
        bpy.data.batch_remove(scene.objects)
        bpy.ops.import_scene.gltf(filepath=str(tmp_path / "set.glb"))
    assert passes(0.5, 1.7, 2.3, 2.7, 3.3, 5, 7, 9) == [0, 0, 1, 1, 0, 1, 1, 0]


def test_a_wall_hides_a_sign_until_it_fades(scene):
    hall()
    made = material(principled())
    box("Wall", (0, -4, 0), (0.1, 4, 3)).data.materials.append(made)
    shader = made.node_tree.get_output_node("ALL").inputs["Surface"].links[0].from_node
    shader.inputs["Emission Strength"].keyframe_insert("default_value", frame=1)
    assert not any(piece.animated for piece in read_scenery(bpy.context).scenery.pieces)
    for frame, shader.inputs["Alpha"].default_value in ((25, 1), (31, 0)):
        shader.inputs["Alpha"].keyframe_insert("default_value", frame=frame)
    api.tag(box("Sign", (3, -0.3, 1.2), (3.1, 0.3, 1.8)))
    walker("Ana", (-3, 0), senses=True)
    take = api.simulate(2)
    assert 1 < next(e.time for e in events_of(take, "Ana", "saw") if e.subject == "Sign") < 1.7


def test_a_sign_is_seen_through_a_window_that_nobody_walks_through(scene):
    hall()
    box("Window", (0, -2, 0), (0.02, 2, 2.5)).data.materials.append(glass())
    api.tag(box("Sign", (3, -0.3, 1.2), (3.1, 0.3, 1.8)))
    walker("Ana", (-3, 0), (2, 0), senses=True)
    take = api.simulate(5)
    assert next(e.time for e in events_of(take, "Ana", "saw") if e.subject == "Sign") < 0.5
    assert np.abs(take.positions[:, 0, 1]).max() > 2.1
