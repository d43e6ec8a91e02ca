"""The set has the detail of a render, and is followed as it deforms."""

import bpy
import numpy as np
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import Run
from ivihumans.ivihumans_addon.blender.pipeline.scenery.reading import read_scenery
from ivihumans.ivihumans_addon.core.world.scenery import transformed
from sets import add_camera, box, floor
from shading import geometry_nodes
from shoots import events_of, hall, walker


def modified(kind, **settings):
    obj = box("Thing", (1, 0, 0), (2, 1, 1))
    modifier = obj.modifiers.new("Detail", kind)
    for name, value in settings.items():
        setattr(modifier, name, value)
    return obj


def simplified():
    modified("SUBSURF", levels=3, render_levels=3)
    render = bpy.context.scene.render
    render.use_simplify, render.simplify_subdivision = True, 0
    render.simplify_subdivision_render = 2


def sculpted():
    obj = bpy.context.view_layer.objects.active = modified("MULTIRES")
    for _ in range(2):
        bpy.ops.object.multires_subdivide(modifier="Detail")
    obj.modifiers[0].levels = 0


def pipe():
    bpy.ops.curve.primitive_bezier_curve_add()
    curve = bpy.context.object.data
    curve.bevel_depth, curve.resolution_u, curve.render_resolution_u = 0.1, 2, 9


def proxy():
    def choose(n, own):
        inputs = {0: n("GeometryNodeIsViewport"), "False": n("GeometryNodeMeshCone"), "True": own}
        return n("GeometryNodeSwitch", inputs, input_type="GEOMETRY")

    geometry_nodes(box("Thing", (0, 0, 0), (1, 1, 1)), choose)


def scattered():
    settings = floor().modifiers.new("Rocks", "PARTICLE_SYSTEM").particle_system.settings
    settings.type, settings.count, settings.display_percentage = "HAIR", 20, 10
    settings.render_type, settings.instance_object = "OBJECT", box("Rock", (0, 0, 0), (1, 1, 1))


def cut_by_a_smooth_cutter():
    cutter = modified("SUBSURF", levels=0, render_levels=2)
    cutter.hide_render = True
    box("Wall", (1.4, -1, -1), (1.6, 2, 2)).modifiers.new("Hole", "BOOLEAN").object = cutter


DETAILS = {
    "subdivision": lambda: modified("SUBSURF", levels=0, render_levels=2),
    "screw": lambda: modified("SCREW", steps=3, render_steps=9),
    "ocean": lambda: modified("OCEAN", viewport_resolution=2, resolution=3),
    "render only": lambda: modified("ARRAY", show_viewport=False),
    "metaball": lambda: bpy.ops.object.metaball_add(),
    **{f.__name__: f for f in (simplified, sculpted, pipe, proxy, scattered)},
    "cutter": cut_by_a_smooth_cutter,
}


def triangles_in(depsgraph):
    shown = (each.object for each in depsgraph.object_instances)
    meshes = (o.data for o in shown if o.type == "MESH" and not o.original.hide_render)
    return sum(len(mesh.loop_triangles) for mesh in meshes)


def rendered_triangles(scene):
    """As a render engine is handed them."""
    counts = []

    class Counter(bpy.types.RenderEngine):
        bl_idname = bl_label = "COUNTER"

        def render(self, depsgraph):
            counts.append(triangles_in(depsgraph))

    add_camera((0, -9, 2))
    bpy.utils.register_class(Counter)
    scene.render.engine, scene.render.resolution_percentage = "COUNTER", 1
    bpy.ops.render.render()
    bpy.utils.unregister_class(Counter)
    return counts[0]


@pytest.mark.parametrize("case", DETAILS)
def test_the_set_has_the_triangles_of_a_render(scene, case):
    DETAILS[case]()
    shown = triangles_in(bpy.context.evaluated_depsgraph_get())
    read = sum(len(piece.shape.triangles) for piece in read_scenery(bpy.context).scenery.pieces)
    assert triangles_in(bpy.context.evaluated_depsgraph_get()) == shown, "the viewport is as it was"
    assert read == rendered_triangles(scene) != shown


# Each opens a gap in the middle of a wall, between frames 49 and 61.
def keyed(owner, path, shut, opened):
    for frame, value in ((49, shut), (61, opened)):
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def leaves():
    door, other = (box("Door", (0, y, 0), (0.05, y + 0.7, 2.4)) for y in (-0.7, 0))
    with bpy.context.temp_override(active_object=door, selected_editable_objects=[door, other]):
        bpy.context.view_layer.update()
        bpy.ops.object.join()
    return door


def by_shape_key():
    door = leaves()
    door.shape_key_add()
    key = door.shape_key_add()
    for number, point in enumerate(key.data):
        point.co.y += 0.7 if number >= 8 else -0.7
    keyed(key, "value", 0, 1)
    return door


def by_bones():
    door, rig = leaves(), bpy.data.objects.new("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name in "AB":
        rig.data.edit_bones.new(name).tail = (0, 1, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    for name, first, way in (("A", 0, -0.7), ("B", 8, 0.7)):
        door.vertex_groups.new(name=name).add(range(first, first + 8), 1, "REPLACE")
        keyed(rig.pose.bones[name], "location", (0, 0, 0), (0, way, 0))
    door.modifiers.new("Rig", "ARMATURE").object = rig


def by_a_cutter():
    cutter = box("Cutter", (-1, -0.6, -0.1), (1, 0.6, 2.3))
    cutter.hide_render = True
    keyed(cutter, "location", (0, 0, -2), (0, 0, 1.1))
    box("Door", (0, -0.7, 0), (0.05, 0.7, 2.4)).modifiers.new("Hole", "BOOLEAN").object = cutter


def by_a_modifier_that_only_renders():
    mask = leaves().modifiers.new("Gone", "MASK")
    mask.id_data.vertex_groups.new(name="None")
    mask.vertex_group, mask.show_viewport = "None", False
    keyed(mask, "show_render", False, True)


def by_scene_time():
    def vanish(n, own):
        now = n("GeometryNodeInputSceneTime", out="Frame")
        late = n("Math", {0: now, 1: 55}, operation="GREATER_THAN")
        return n("GeometryNodeDeleteGeometry", {0: own, 1: late})

    geometry_nodes(leaves(), vanish)


def by_a_driver():
    shift = leaves().modifiers.new("Lift", "DISPLACE")
    shift.direction = "Z"
    handle = bpy.data.objects.new("Handle", None)
    bpy.context.scene.collection.objects.link(handle)
    for frame, handle["open"] in ((49, 0.0), (61, 5.0)):
        handle.keyframe_insert('["open"]', frame=frame)
    drive(shift, "strength", handle, '["open"]')


def drive(owner, name, source, path):
    driver = owner.driver_add(name).driver
    driver.type, target = "SUM", driver.variables.new().targets[0]
    target.id, target.data_path = source, path


def in_an_instance():
    door, kit = by_shape_key(), bpy.data.collections.new("Kit")
    bpy.context.scene.collection.objects.unlink(door)
    kit.objects.link(door)
    holder = bpy.data.objects.new("Instance", None)
    holder.instance_type, holder.instance_collection = "COLLECTION", kit
    bpy.context.scene.collection.objects.link(holder)


@pytest.mark.slow
@pytest.mark.parametrize(
    "door",
    [
        by_shape_key,
        by_bones,
        by_a_cutter,
        by_a_modifier_that_only_renders,
        by_scene_time,
        by_a_driver,
        in_an_instance,
    ],
)
def test_a_door_that_deforms_stops_sight_and_walkers_until_it_opens(scene, door):
    api.set_walkable(floor(8, 4))
    for low, high in ((-3, -0.7), (0.7, 3)):
        box("Wall", (-0.1, low, 0), (0.15, high, 2.4))
    door()
    api.tag(box("Sign", (3.5, -0.2, 1.3), (3.6, 0.2, 1.7)))
    walker("Ana", (-1.2, 0), (2, 0), senses=True)
    take = api.simulate(6)
    assert 2.0 <= next(e.time for e in events_of(take, "Ana", "saw") if e.subject == "Sign") < 3.2
    assert 2.2 < np.argmax(take.positions[:, 0, 0] > 0) / 24 < 5


@pytest.mark.slow
def test_a_wall_that_grows_from_nothing_is_walked_round(scene):
    hall()
    build = box("Wall", (0, -1.5, 0), (0.2, 1.5, 2)).modifiers.new("Grow", "BUILD")
    build.frame_start, build.frame_duration = 10, 6
    walker("Ana", (-4, 0), (2, 0), senses=True)
    path = api.simulate(8).positions[:, 0]
    assert np.abs(path[np.abs(path[:, 0] - 0.1) < 0.1, 1]).min() > 1.65 and path[-1, 0] > 1.4


def test_drivers_that_only_tie_measures_together_move_nothing(scene):
    fence = modified("ARRAY")
    fence["posts"] = 4
    drive(fence.modifiers[0], "count", fence, '["posts"]')
    assert not read_scenery(bpy.context).scenery.pieces[0].animated
    fence.keyframe_insert('["posts"]')
    assert read_scenery(bpy.context).scenery.pieces[0].animated


def test_a_mesh_deforms_at_its_render_level_and_is_left_at_the_viewports(scene):
    hall()
    walker("Ana", (-4, 0))
    post = modified("SUBSURF", levels=0, render_levels=2)
    bend = post.modifiers.new("Bend", "SIMPLE_DEFORM")
    for frame, bend.angle in ((1, 0), (13, 3)):
        bend.keyframe_insert("angle", frame=frame)
    run = Run(bpy.context, live=True)
    for _ in range(24):
        run.step(bpy.context)
    stage = run.simulation.stage
    (piece,) = stage.shapes
    followed = transformed(stage.shape(piece).vertices, stage.matrix(piece))
    copy = post.copy()  # as an undo step holds it
    run.close()
    assert post.modifiers[0].levels == copy.modifiers[0].levels == 0
    post.modifiers[0].levels = 2
    scene.frame_set(24)
    mesh = post.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    assert np.allclose(followed, [post.matrix_world @ v.co for v in mesh.vertices], atol=0.003)
