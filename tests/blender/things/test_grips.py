"""Grips that are found from an object's shape, and how it is put down."""

import bpy
import numpy as np
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.cast.handling import graspable_of
from mathutils import Matrix
from mathutils.bvhtree import BVHTree
from rebaking import LOOK, noted
from sets import box, floor

add = bpy.ops.mesh


def made(operator, **options):
    operator(**options)
    return bpy.context.object


def bag():
    body = box("Bag", (-0.18, -0.06, 0), (0.18, 0.06, 0.28))
    handle = made(add.primitive_torus_add, major_radius=0.07, minor_radius=0.008)
    handle.parent, handle.location.z, handle.rotation_euler.x = body, 0.14, np.pi / 2
    return body


SHAPES = {
    "CUP": lambda: made(add.primitive_cylinder_add, radius=0.036, depth=0.1),
    "BOTTLE": lambda: made(add.primitive_cylinder_add, radius=0.033, depth=0.26),
    "BALL": lambda: made(add.primitive_uv_sphere_add, radius=0.036),
    "BOOK": lambda: box("Book", (-0.1, -0.012, 0), (0.1, 0.012, 0.27)),  # as on a shelf
    "PLATE": lambda: made(add.primitive_cone_add, radius1=0.07, radius2=0.12, depth=0.03),
    "BAG": bag,
    "BOX": lambda: box("Box", (-0.13, -0.18, 0), (0.13, 0.18, 0.22)),
}


def kind_of(obj):
    bpy.context.view_layer.update()
    return graspable_of(obj, 1.0, np.zeros(3)).kind.name


def points_of(obj):
    family = (obj, *obj.children)
    return np.array([o.matrix_world @ v.co for o in family for v in o.data.vertices])


@pytest.mark.slow
def test_the_grip_goes_by_shape_however_it_is_turned(scene):
    for kind, make in SHAPES.items():
        obj = make()
        obj.rotation_euler.z = 0.7
        assert kind_of(obj) == kind
        if kind in ("BOOK", "BOTTLE"):  # leaning, with that applied
            obj.data.transform(Matrix.Rotation(0.6, 4, "X"))
            assert kind_of(obj) == kind
    api.set_grip(obj, "BAG")
    assert kind_of(obj) == "BAG"


@pytest.mark.slow
def test_grips_of_things_that_others_modelled(scene, test_data):
    things = {"jar_A_small": (0.17, "CUP"), "ketchup": (0.28, "BOTTLE"), "bowl": (0.2, "PLATE")}
    things |= {"food_dinner": (0.26, "PLATE"), "crate_tomatoes": (0.2, "BOX")}
    things |= {"cuttingboard": (0.25, "BOOK"), "knife": (0.25, "BOTTLE")}
    for name, (scale, kind) in things.items():
        bpy.ops.import_scene.gltf(filepath=str(test_data / "kits/restaurant" / f"{name}.gltf"))
        obj = bpy.context.selected_objects[0]
        obj.scale = (scale,) * 3
        assert kind_of(obj) == kind, name


def on_a_table(kind):
    api.set_walkable(floor())
    top = 0.45 if kind == "BAG" else 0.8
    box("Table", (0.35, -0.4, 0), (0.9, 0.4, top))
    obj = SHAPES[kind]()
    bpy.context.view_layer.update()
    obj.location = (0.55, -0.1, obj.location.z + top - points_of(obj)[:, 2].min())
    ana = api.add_agent("Ana", (0, 0, 0), heading=0, height=1.7)
    api.set_look(ana, **LOOK, carries="NONE")
    api.add_gesture(ana, "PICK_UP", 0.1, target=obj)
    return ana, obj, top


def gaps(rig, side, obj):
    """Metres from the last bone of each finger to the surface; negative inside."""
    found = []
    for part in (obj, *obj.children):
        points = [part.matrix_world @ v.co for v in part.data.vertices]
        tree = BVHTree.FromPolygons(points, [face.vertices for face in part.data.polygons])
        for finger in ("thumb", "index", "middle", "ring"):
            bone = rig.pose.bones[f"{side}_{finger}_distal"]
            at = rig.matrix_world @ ((bone.head + bone.tail) / 2)
            near, normal, _, gap = tree.find_nearest(at)
            found.append(gap * np.sign((at - near).dot(normal)))
    return np.reshape(found, (-1, 4)).min(axis=0)


@pytest.mark.slow
@pytest.mark.parametrize("kind", SHAPES)
def test_fingers_close_on_it_and_it_is_put_down_as_it_would_lie(scene, kind):
    ana, obj, top = on_a_table(kind)
    api.add_gesture(ana, "PUT_DOWN", 2.6, target=(0.55, 0.1, top))
    api.simulate(5)
    tall = np.ptp(points_of(obj)[:, 2])
    assert not noted(api.bake)
    scene.frame_set(58)
    for side in ("right", "left")[: 1 + (kind == "BOX")]:
        found = gaps(api.baked_rig(ana), side, obj)
        assert found.min() > -0.002, found
        assert found[1:].max() < 0.025, found
        assert found[0] < 0.04, found
    if kind in ("CUP", "PLATE", "BOX", "BAG"):
        assert obj.matrix_world.col[2].z > 0.999
    scene.frame_set(118)
    heights = points_of(obj)[:, 2]
    assert heights.min() == pytest.approx(top, abs=0.004)
    assert np.ptp(heights) == pytest.approx(0.024 if kind == "BOOK" else tall, abs=0.004)


@pytest.mark.slow
def test_a_book_that_is_let_go_falls_flat_on_the_floor(scene):
    api.set_walkable(floor())
    ana, book = api.add_agent("Ana", (2, 0, 0)), SHAPES["BOOK"]()
    api.set_look(ana, **LOOK)
    api.add_gesture(ana, "CARRY", 0, 1, target=book)
    api.simulate(2)
    api.bake()
    scene.frame_set(46)
    assert points_of(book)[:, 2].max() == pytest.approx(0.024, abs=0.004)
    assert points_of(book)[:, 0].min() > 1.5
