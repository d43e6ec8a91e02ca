"""Kinds of work that an artist does on a baked human.

Each takes the armature and its body, does the work, and returns a check of the same two. A check
finds things by name, so that it also holds in a file that was opened again.
"""

import bpy
import numpy as np
from ivihumans.ivihumans_addon.blender.base.animation_data import baked_action, curves_in
from ivihumans.ivihumans_addon.blender.base.keyframes.layering import open_fix_layer

WORK = {}
HEAD = 'pose.bones["head"].rotation_quaternion'


def work(function):
    WORK[function.__name__] = function
    return function


def add(name, data=None):
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def renders(obj):
    depsgraph = bpy.context.evaluated_depsgraph_get()
    return any(each.object.original == obj for each in depsgraph.object_instances)


def curve_of(owner, path, index=0):
    curves = curves_in(baked_action(owner))
    return next((c for c in curves if (c.data_path, c.array_index) == (path, index)), None)


def points(mesh):
    return np.array([vertex.co for vertex in mesh.vertices])


def edit_bones(rig, change):
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    change(rig.data.edit_bones)
    bpy.ops.object.mode_set(mode="OBJECT")


@work
def fix_layer(rig, _body):
    open_fix_layer(rig)
    bpy.context.scene.frame_set(5)
    rig.location.z += 0.25
    rig.keyframe_insert("location", index=2)

    def check(rig, _body):
        bpy.context.scene.frame_set(5)
        return abs(rig.location.z - curve_of(rig, "location", 2).evaluate(5) - 0.25) < 1e-3

    return check


@work
def prop_on_a_bone(rig, _body):
    hat = add("Hat", bpy.data.meshes.new("Hat"))
    hat.parent, hat.parent_type, hat.parent_bone = rig, "BONE", "head"
    return lambda rig, _: any(o.parent_bone == "head" and renders(o) for o in rig.children)


@work
def prop_on_the_body(_rig, body):
    badge = add("Badge", bpy.data.meshes.new("Badge"))
    badge.parent, badge.parent_type = body, "VERTEX"
    badge.parent_vertices[0] = points(body.data)[:, 0].argmax()

    def check(_rig, body):
        (badge,) = body.children or [None]
        x = points(body.data)[:, 0]
        return x[badge.parent_vertices[0]] > x.max() - 0.03 and renders(badge)

    return check


@work
def modifier(_rig, body):
    body.modifiers.new("Mine", "SMOOTH").iterations = 7
    return lambda _, body: body.modifiers["Mine"].iterations == 7


@work
def setting_of_our_modifier(_rig, body):
    body.modifiers[0].use_deform_preserve_volume = True
    return lambda rig, body: (m := body.modifiers[0]).use_deform_preserve_volume and m.object == rig


@work
def object_settings(_rig, body):
    body.is_holdout, body.pass_index, body["department"] = True, 9, "comp"
    return lambda _, b: (b.is_holdout, b.pass_index, b["department"]) == (True, 9, "comp")


@work
def name(rig, _body):
    rig.name = "Hero"
    return lambda rig, _: rig.name == "Hero"


@work
def collection(_rig, body):
    heroes = bpy.data.collections.new("Heroes")
    bpy.context.scene.collection.children.link(heroes)
    body.users_collection[0].objects.unlink(body)
    heroes.objects.link(body)
    return lambda _, body: "Heroes" in [each.name for each in body.users_collection]


@work
def own_material(_rig, body):
    body.data.materials[0] = bpy.data.materials.new("Tattooed")

    def check(_rig, body):
        slots = {face.material_index for face in body.data.polygons}
        return "Tattooed" in {body.data.materials[slot].name for slot in slots}

    return check


@work
def material_on_some_faces(_rig, body):
    body.data.materials.append(bpy.data.materials.new("Mud"))
    for face in body.data.polygons:
        if face.center.z < 0.03:
            face.material_index = len(body.data.materials) - 1

    def check(_rig, body):
        mesh, slot = body.data, body.data.materials.find("Mud")
        muddy = [face.center.z for face in mesh.polygons if face.material_index == slot]
        return len(muddy) > 10 and max(muddy) < 0.06

    return check


@work
def edited_material(_rig, body):
    next(each for each in body.data.materials if "Hair" in each.name).pass_index = 31
    return lambda _, body: any(m.pass_index == 31 and "Hair" in m.name for m in body.data.materials)


@work
def uv_map(_rig, body):
    def heights(mesh):
        z = points(mesh)[[loop.vertex_index for loop in mesh.loops], 2]
        return z.clip(0) / z.max()

    uv = np.repeat(heights(body.data), 2).astype(np.float32)
    body.data.uv_layers.new(name="Mine").uv.foreach_set("vector", uv)

    def check(_rig, body):
        now = [each.vector.x for each in body.data.uv_layers["Mine"].uv]
        return np.abs(now - heights(body.data)).mean() < 0.01

    return check


@work
def vertex_group(_rig, body):
    low = np.flatnonzero(points(body.data)[:, 2] < 0.1).tolist()
    body.vertex_groups.new(name="Wet").add(low, 0.5, "REPLACE")

    def check(_rig, body):
        index = body.vertex_groups["Wet"].index
        wet = [v.co.z for v in body.data.vertices if any(g.group == index for g in v.groups)]
        return len(wet) > 10 and max(wet) < 0.2

    return check


@work
def sculpting(_rig, body):
    for vertex in body.data.vertices:
        if vertex.co.z < 0.02:
            vertex.co.z -= 0.3
    return lambda _, body: -0.32 < points(body.data)[:, 2].min() < -0.28


@work
def shape_key(_rig, body):
    body.shape_key_add(name="Basis")
    block = body.shape_key_add(name="Wide")
    for point in block.data:
        point.co.x += 0.5
    block.value = 0
    block.keyframe_insert("value", frame=3)

    def check(_rig, body):
        key = body.data.shape_keys
        shift = np.array([each.co for each in key.key_blocks["Wide"].data]) - points(body.data)
        return np.allclose(shift, (0.5, 0, 0), atol=1e-4) and key.animation_data.action

    return check


@work
def added_bone(rig, _body):
    def add_plume(bones):
        plume = bones.new("plume")
        plume.parent, plume.head = bones["head"], bones["head"].tail
        plume.tail = plume.head * 1.1

    edit_bones(rig, add_plume)
    return lambda rig, _: (
        ((b := rig.data.bones)["plume"].head_local - b["head"].tail_local).length < 1e-4
    )


@work
def bone_constraint(rig, _body):
    rig.pose.bones["neck"].constraints.new("LIMIT_ROTATION").name = "Stiff"
    return lambda rig, _: "Stiff" in rig.pose.bones["neck"].constraints


@work
def delta_transform(rig, _body):
    rig.delta_location.y = 0.5

    def check(rig, _body):
        bpy.context.scene.frame_set(2)
        return abs(rig.matrix_world.translation.y - rig.location.y - 0.5) < 1e-4

    return check


@work
def raised_keys(rig, _body):
    curve = curve_of(rig, "location", 1)
    for key in curve.keyframe_points:
        key.co_ui.y += 100
    return lambda rig, _: 99 < curve_of(rig, "location", 1).evaluate(9) < 150


@work
def curve_modifier(rig, _body):
    curve_of(rig, HEAD, 1).modifiers.new("NOISE").strength = 0.125
    return lambda rig, _: [m.strength for m in curve_of(rig, HEAD, 1).modifiers] == [0.125]


@work
def deleted_curve(rig, _body):
    from ivihumans.ivihumans_addon.blender.base.keyframes.curves import channels_of

    channels_of(baked_action(rig)).fcurves.remove(curve_of(rig, HEAD, 2))
    return lambda rig, _: curve_of(rig, HEAD, 3) and not curve_of(rig, HEAD, 2)


@work
def focus_target(rig, _body):
    add("Close-up", bpy.data.cameras.new("Close-up")).data.dof.focus_object = rig
    return lambda rig, _: bpy.data.cameras["Close-up"].dof.focus_object == rig


@work
def constraint_target(_rig, body):
    add("Follower").constraints.new("COPY_LOCATION").target = body
    return lambda _, body: bpy.data.objects["Follower"].constraints[0].target == body


@work
def driver_target(rig, _body):
    driver = bpy.context.scene.driver_add("gravity", 0).driver
    driver.variables.new().targets[0].id = rig
    return lambda rig, _: (
        bpy.context.scene.animation_data.drivers[0].driver.variables[0].targets[0].id == rig
    )
