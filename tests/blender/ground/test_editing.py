"""The ground follows the scene as it is edited."""

import bpy
import networkx
import numpy as np
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.ground.building import kept_ground
from sets import box, floor


def is_open(start=(-4, 0, 0), goal=(4, 0, 0)):
    return api.find_path(start, goal) is not None


@pytest.fixture
def wall(scene):
    api.set_walkable(floor())
    holder = bpy.data.collections.new("Walls")
    scene.collection.children.link(holder)
    obj = box("Wall", (-0.1, -6, 0), (0.1, 6, 2), holder)
    assert not is_open()
    return obj


def reshape(wall):
    for vertex in wall.data.vertices:
        vertex.co.y /= 4


EDITS = {
    "moved": lambda wall: setattr(wall.location, "y", 4),
    "deleted": lambda wall: bpy.data.objects.remove(wall),
    "unlinked": lambda wall: wall.users_collection[0].objects.unlink(wall),
    "disabled in renders": lambda wall: setattr(wall, "hide_render", True),
    "reshaped": reshape,
    "modified": lambda wall: wall.modifiers.new("Mask", "BUILD"),
    "walked through": lambda wall: api.set_footing(wall, "PASSABLE"),
    "collection disabled": lambda wall: setattr(wall.users_collection[0], "hide_render", True),
    "collection excluded": lambda _: setattr(
        bpy.context.view_layer.layer_collection.children["Walls"], "exclude", True
    ),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_route_is_never_stale(wall, edit):
    EDITS[edit](wall)
    assert is_open()


def test_a_wall_that_is_moved_while_disabled_in_the_viewport(wall):
    wall.hide_viewport = True
    assert not is_open()
    wall.location.y = 4
    assert is_open()


def test_a_route_sees_the_current_frame(scene, wall):
    for frame, y in ((1, 0), (20, 4)):
        wall.location.y = y
        wall.keyframe_insert("location", frame=frame)
    for frame, expected in ((1, False), (20, True), (1, False)):
        scene.frame_set(frame)
        assert is_open() == expected


def test_a_stroke_or_a_move_rebuilds_a_few_tiles_and_does_not_read_the_set_again(scene):
    api.set_walkable(floor(40, 40))
    crate = box("Crate", (0, 0, 0), (1, 1, 1))
    api.build_network()
    kept = kept_ground(scene)
    everything, reading = kept.ground.tiles_built, kept.reading(bpy.context)
    api.paint([(7, 7, 0)], 0.5, "BLOCK")
    assert api.find_path((0, -3, 0), (7, 7, 0)) is None
    crate.location.x += 1.5
    assert api.find_path((0, -3, 0), (2, 0.5, 0)) is None and is_open(goal=(0.5, 0.5, 0))
    assert kept.ground.tiles_built - everything <= 5 and kept.reading(bpy.context) is reading


def test_strokes_follow_their_object_and_stay_when_its_transform_is_applied(scene):
    ground = floor()
    api.paint([(-4, 0, 0), (4, 0, 0)], 0.5)
    assert is_open() and not is_open((-4, 3, 0))
    ground.location, ground.rotation_euler.z, ground.scale = (20, 0, 1), np.pi / 2, (2, 2, 2)
    assert is_open((20.9, -8, 1), (20, 8, 1)) and not is_open()
    ground.select_set(True)
    bpy.context.view_layer.objects.active = ground
    bpy.ops.object.transform_apply()
    assert is_open((20.9, -8, 1), (20, 8, 1)) and not is_open((22, 0, 1), (20, 8, 1))


def test_a_stroke_over_two_objects_leaves_a_part_on_each(scene):
    floor(4, 4, name="Quay")
    raft = floor(4, 4, name="Raft")
    raft.location.x = 4
    api.paint([(x, 0, 0) for x in np.arange(-1.5, 5.6, 0.5)], 0.5)
    assert is_open((-1, 0, 0), (5, 0, 0))
    raft.location.y = 10
    assert is_open((-1, 0, 0), (1, 0, 0)) and is_open((3, 10, 0), (5, 10, 0))


def test_paint_is_sized_in_metres_in_a_scene_in_centimetres(scene):
    scene.unit_settings.scale_length = 0.01
    floor(1000, 1000)
    api.paint([(-400, 0, 0), (400, 0, 0)], 1.0)
    assert np.allclose(
        api.find_path((-400, 90, 0), (400, 0, 0))[[0, -1], :2], [(-400, 90), (400, 0)]
    )
    assert not is_open((-400, 200, 0), (400, 0, 0))


def test_detecting_in_a_collection_leaves_the_rest_as_obstacles(scene):
    floor(10, 10, name="Road").location.x = 10
    pavement = bpy.data.collections.new("Pavement")
    scene.collection.children.link(pavement)
    box("Slab", (-5, -5, -0.1), (5, 5, 0), pavement)
    box("Bin", (-1, -1, 0), (1, 1, 1))
    api.detect_ground(pavement)
    assert len(api.find_path((-4, 0, 0), (4, 0, 0))) > 2 and not is_open(goal=(10, 0, 0))
    api.detect_ground()
    assert is_open(goal=(10, 0, 0))


def test_a_linked_floor_stays_walkable_and_painted_after_reopening(scene, tmp_path):
    ground = floor()
    bpy.data.libraries.write(str(tmp_path / "floor.blend"), {ground})
    bpy.data.objects.remove(ground)
    with bpy.data.libraries.load(str(tmp_path / "floor.blend"), link=True) as (_, loaded):
        loaded.objects = ["Floor"]
    scene.collection.objects.link(loaded.objects[0])
    api.set_walkable(loaded.objects[0])
    api.paint([(0, 3, 0)], 1, "BLOCK")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert is_open() and not is_open(goal=(0, 3, 0))


def test_the_network_is_exported_as_graphml_with_names_intact(wall, tmp_path):
    name = '<Café> & "bar"'
    api.add_key_location(name, (-3, 0, 0), candidates=[(-3, 1, 0)])
    api.add_key_location("Far", (3, 0, 0))
    assert bpy.ops.ivihumans.export_network(filepath=str(tmp_path / "n.graphml")) == {"FINISHED"}
    graph = networkx.read_graphml(tmp_path / "n.graphml")
    assert set(graph.edges) == set(api.network().edges) and len(graph) > 20
    assert graph.nodes[name]["x"] == -3 and graph.nodes[name]["part"] != graph.nodes["Far"]["part"]
    assert networkx.has_path(graph, name, f"{name}: position 1")
    api.add_link("Lift", (-1, 0, 0), (1, 0, 0), "LIFT")
    assert "Lift: end" in networkx.shortest_path(api.network(), name, "Far")
    with pytest.raises(api.AuthoringError, match="Cannot write"):
        api.export_network(tmp_path / "missing" / "n.graphml")
