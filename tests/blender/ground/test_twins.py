"""A set as people really make it gives the same ground as its clean twin."""

import bpy
import numpy as np
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.ground.building import build
from mathutils import Matrix
from sets import box, floor, mesh_object

WALLS = [((-0.1, -4, 0), (0.1, 1, 2.5)), ((-0.1, 1.8, 0), (0.1, 4, 2.5))]
ENDS = np.array([(-4, -3, 0), (4, -3, 0)])


def clean(collection=None):
    return [box("Wall", low, high, collection) for low, high in WALLS]


def collection(name, parent=None):
    made = bpy.data.collections.new(name)
    if parent:
        parent.children.link(made)
    return made


def instance(of, location=(0, 0, 0)):
    empty = bpy.data.objects.new("Instance", None)
    empty.instance_type, empty.instance_collection, empty.location = "COLLECTION", of, location
    bpy.context.scene.collection.objects.link(empty)
    return empty


def negative_scale(ground, **_):
    ground.scale.z = -1
    for wall in clean():
        wall.scale.x = -1


def flipped_normals(ground, **_):
    for obj in (ground, *clean()):
        obj.data.flip_normals()


def unapplied_scale_and_rotation(ground, **_):
    odd = Matrix.Rotation(0.7, 4, (1, 2, 3)) @ Matrix.Diagonal((30, 0.02, 4, 1))
    for obj in (ground, *clean()):
        obj.data.transform(odd.inverted())
        obj.matrix_basis = obj.matrix_basis @ odd


def collection_instances(**_):
    inner, outer = collection("Walls"), collection("Set")
    clean(inner)
    box("Cutter", (-3, -4, 0), (-2, 4, 2), inner).hide_render = True
    nested = instance(inner, (0, -7, 0))
    bpy.context.scene.collection.objects.unlink(nested)
    outer.objects.link(nested)
    instance(outer, (0, 7, 0))


def linked_library(tmp_path, **_):
    walls = collection("Walls")
    objects = clean(walls)
    bpy.data.libraries.write(str(tmp_path / "walls.blend"), {walls})
    bpy.data.batch_remove([walls, *objects])
    with bpy.data.libraries.load(str(tmp_path / "walls.blend"), link=True) as (_, loaded):
        loaded.collections = ["Walls"]
    instance(loaded.collections[0])


def scatter(name, points, source):
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    kinds = ("NodeGroupInput", "GeometryNodeObjectInfo", "GeometryNodeInstanceOnPoints")
    start, info, spread, end = (tree.nodes.new(kind) for kind in (*kinds, "NodeGroupOutput"))
    info.inputs["Object"].default_value, info.inputs["As Instance"].default_value = source, True
    tree.links.new(start.outputs[0], spread.inputs["Points"])
    tree.links.new(info.outputs["Geometry"], spread.inputs["Instance"])
    tree.links.new(spread.outputs[0], end.inputs[0])
    obj = mesh_object(name, points, [])
    obj.modifiers.new("Scatter", "NODES").node_group = tree
    source.hide_render = source.hide_viewport = True
    return obj


def geometry_nodes_instances(**_):
    along = [y for y in np.arange(-3.9, 4, 0.2) if not 1 < y < 1.8]
    scatter("Bricks", [(0, y, 1.25) for y in along], box("Brick", (0, 0, 0), (0.2, 0.2, 2.5)))


def scattered_grass(**_):
    clean()
    blades = [[(x - 0.01, 0, 0), (x + 0.01, 0, 0), (x, 0.1, 0.5)] for x in (-0.1, 0, 0.1)]
    tuft = mesh_object("Tuft", np.reshape(blades, (-1, 3)), np.arange(9).reshape(3, 3))
    scatter("Lawn", np.random.default_rng(0).uniform(-4, 4, (300, 3)) * (1, 1, 0), tuft)


def modifiers(**_):
    for (_, y0, _), (_, y1, _) in WALLS:
        sheet = [(0, y0, 0), (0, (y0 + y1) / 2, 0), (0, (y0 + y1) / 2, 2.5), (0, y0, 2.5)]
        wall = mesh_object("Wall", sheet, [(0, 1, 2, 3)])
        wall.modifiers.new("Array", "ARRAY").relative_offset_displace = (0, 1, 0)
        thick = wall.modifiers.new("Solidify", "SOLIDIFY")
        thick.thickness, thick.offset, thick.show_viewport = 0.2, 0, False


def boolean_cutter(**_):
    cutter = box("Cutter", (-1, 1, -1), (1, 1.8, 2.1))
    cutter.hide_render, cutter.display_type = True, "WIRE"
    box("Wall", (-0.1, -4, 0), (0.1, 4, 2.5)).modifiers.new("Door", "BOOLEAN").object = cutter


def wire_cutter_that_was_never_disabled(**_):
    boolean_cutter()
    bpy.data.objects["Cutter"].hide_render = False


def curves(**_):
    for (x0, y0, _), (x1, y1, _) in WALLS:
        curve = bpy.data.curves.new("Wall", "CURVE")
        curve.dimensions, curve.fill_mode, curve.extrude = "2D", "BOTH", 1.25
        spline = curve.splines.new("POLY")
        spline.points.add(3)
        spline.points.foreach_set("co", [x0, y0, 0, 1, x1, y0, 0, 1, x1, y1, 0, 1, x0, y1, 0, 1])
        spline.use_cyclic_u = True
        obj = bpy.data.objects.new("Wall", curve)
        obj.location.z = 1.25
        bpy.context.scene.collection.objects.link(obj)


def text(**_):
    for low, high in WALLS:
        obj = bpy.data.objects.new("Letter", bpy.data.curves.new("Letter", "FONT"))
        obj.data.body, obj.data.extrude = "I", 1
        bpy.context.scene.collection.objects.link(obj)
        mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
        corners = np.array([vertex.co for vertex in mesh.vertices])
        obj.scale = np.subtract(high, low) / np.ptp(corners, axis=0)
        obj.location = low - corners.min(axis=0) * obj.scale


def tiles(ground, gap, **_):
    clean()
    bpy.data.objects.remove(ground)
    for x, y in np.ndindex(10, 8):
        low, high = np.array([x - 5 + gap, y - 4 + gap]), np.array([x - 4 - gap, y - 3 - gap])
        low, high = np.maximum(low, (-5, -4)), np.minimum(high, (5, 4))
        api.set_walkable(box("Tile", (*low, -0.1), (*high, 0.001 * (x % 2))))


def tiles_with_hairline_gaps(**options):
    tiles(gap=0.003, **options)


def tiles_that_overlap(**options):
    tiles(gap=-0.05, **options)


def hidden_in_the_viewport(**_):
    disabled = collection("Disabled", bpy.context.scene.collection)
    disabled.hide_viewport = True
    box("Wall", *WALLS[0], disabled).hide_viewport = True
    box("Wall", *WALLS[1]).hide_set(True)


def left_in_edit_mode(**_):
    bpy.context.view_layer.objects.active = clean()[0]
    bpy.ops.object.mode_set(mode="EDIT")


def things_that_do_not_render(**_):
    clean()
    excluded, unrendered = (collection(name, bpy.context.scene.collection) for name in "EU")
    for holder in (excluded, unrendered):
        box("Old wall", (-3, -4, 0), (-2, 4, 2), holder)
    bpy.context.view_layer.layer_collection.children["E"].exclude = unrendered.hide_render = True
    fog = bpy.data.materials.new("Fog")
    if not fog.node_tree:
        fog.use_nodes = True
    tree = fog.node_tree
    tree.links.clear()
    volume = tree.nodes.new("ShaderNodeVolumeScatter")
    tree.links.new(volume.outputs[0], tree.get_output_node("ALL").inputs["Volume"])
    box("Fog", (1, -4, 0), (3, 4, 2)).data.materials.append(fog)


def measures(matrix=None):
    matrix = np.array(matrix or Matrix())
    way = api.find_path(*(ENDS @ matrix[:3, :3].T + matrix[:3, 3]))
    built = build(bpy.context)
    way = (way - matrix[:3, 3]) @ np.linalg.inv(matrix[:3, :3]).T
    through_door = way[np.argmin(np.abs(way[:, 0])), 1]
    length = np.linalg.norm(np.diff(way, axis=0), axis=1).sum()
    return built.surface.areas[built.surface.kept].sum(), length, through_door


@pytest.fixture
def twin(scene):
    ground = floor(10, 8)
    api.set_walkable(ground)
    walls = clean()
    expected = measures()
    assert expected == pytest.approx((9.6 * 7.6 - 0.6 * 7.2, 12.2, 1.4), abs=0.25)
    bpy.data.batch_remove(walls)
    return ground, expected


@pytest.mark.parametrize(
    "make",
    [
        negative_scale,
        flipped_normals,
        unapplied_scale_and_rotation,
        collection_instances,
        linked_library,
        geometry_nodes_instances,
        scattered_grass,
        modifiers,
        boolean_cutter,
        wire_cutter_that_was_never_disabled,
        curves,
        text,
        tiles_with_hairline_gaps,
        tiles_that_overlap,
        hidden_in_the_viewport,
        left_in_edit_mode,
        things_that_do_not_render,
    ],
)
def test_the_same_ground(twin, make, tmp_path):
    ground, expected = twin
    make(ground=ground, tmp_path=tmp_path)
    assert measures() == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(
    "matrix",
    [
        Matrix.Scale(100, 4),
        Matrix.Translation((5000.3, -4999.2, 300)),
        Matrix.Rotation(0.6, 4, "Z"),
    ],
    ids=["centimetres", "5 km away", "odd angle"],
)
def test_the_same_ground_elsewhere(scene, twin, matrix):
    ground, expected = twin
    scene.unit_settings.scale_length = 1 / matrix.median_scale if matrix.median_scale > 2 else 1
    for obj in (ground, *clean()):
        obj.matrix_basis = matrix @ obj.matrix_basis
    area, *route = measures(matrix)
    assert area == pytest.approx(expected[0], rel=0.015)
    assert route == pytest.approx(expected[1:], abs=0.08)


def test_walls_with_no_thickness_are_walls(twin):
    _, expected = twin
    for (_, y0, z0), (_, y1, z1) in WALLS:
        mesh_object("Wall", [(0, y0, z0), (0, y1, z0), (0, y1, z1), (0, y0, z1)], [(0, 1, 2, 3)])
    area, *route = measures()
    assert area == pytest.approx(expected[0] + 0.2 * 7.2, abs=0.1)
    assert route == pytest.approx(expected[1:], abs=0.15)


def test_reading_leaves_what_is_hidden_hidden(twin):
    hidden_in_the_viewport()
    api.build_network()
    assert bpy.data.collections["Disabled"].hide_viewport
    walls = [obj for obj in bpy.data.objects if obj.name.startswith("Wall")]
    assert [(wall.hide_viewport, wall.hide_get()) for wall in walls] == [
        (True, False),
        (False, True),
    ]
