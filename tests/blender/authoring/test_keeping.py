"""Authoring and the take survive what is done to a file, and a run leaves the scene as it was."""

import bpy
import ivihumans
import numpy as np
import pytest
from ivihumans import api
from sets import box, floor


@pytest.fixture
def cast(scene):
    floor()
    api.paint([(-4, 0, 0), (4, 0, 0)], 2.5)
    api.tag(box("Door", (-0.5, -0.5, 0), (0.5, 0.5, 1)), smell="paint")
    api.add_key_location("Door", (4, 0, 0), exit=True)
    api.add_crowd("Fans", [(-4, 1, 0), (-4, -1, 0)], route=["Door"], senses=False)
    return api.add_agent("Ana", (-3, 0, 0), route=["Door"])


def same(one, other):
    return np.array_equal(one.positions, other.positions, equal_nan=True) and one.ids == other.ids


def test_the_take_has_the_public_shape(cast):
    take = api.simulate(seconds=9, seed=0)
    assert (take.names, take.fps) == (["Fans.0001", "Fans.0002", "Ana"], 24)
    assert take.positions.shape == (216, 3, 3) and np.isnan(take.positions[-1]).all()
    kinds = [e.kind for e in take.events if e.agent == "Ana" and e.subject == "Door"]
    assert {"saw", "noticed"} < set(kinds) and kinds[-2:] == ["arrived", "left"]


@pytest.mark.slow
def test_saving_and_reopening(cast, tmp_path):
    take = api.simulate(3)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "é shot.blend"))
    api.simulate(1)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "é shot.blend"))
    reopened = api.stored_take()
    assert reopened is not take and same(reopened, take) and reopened.events == take.events
    assert same(api.simulate(3), take) and len(bpy.data.texts) == 1


def test_markers_that_are_disabled_in_the_viewport_keep_their_places(scene, cast, tmp_path):
    take = api.simulate(2)
    for owner in (*cast.users_collection, *cast.users_collection[0].objects):
        owner.hide_viewport = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "tidy.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "tidy.blend"))
    assert same(api.simulate(2), take)


def test_agents_in_an_excluded_collection_stay_out(scene, cast):
    extras, fans = bpy.data.collections.new("Extras"), scene.objects["Fans"]
    scene.collection.children.link(extras)
    fans.users_collection[0].objects.unlink(fans)
    extras.objects.link(fans)
    bpy.context.view_layer.layer_collection.children["Extras"].exclude = True
    assert api.simulate(1).names == ["Ana"]


def test_undo_and_redo(cast):
    first = api.simulate(2)
    bpy.ops.ed.undo_push()
    api.paint([(-1.5, 1, 0)], 0.5, "BLOCK")
    second = api.simulate(2)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert same(api.stored_take(), first) and not same(first, second)
    assert api.find_path((-3, 0, 0), (-1.5, 1, 0)) is not None
    bpy.ops.ed.redo()
    assert same(api.stored_take(), second) and api.find_path((-3, 0, 0), (-1.5, 1, 0)) is None


@pytest.mark.slow
def test_renaming(scene, cast):
    take = api.simulate(8)
    cast.name, scene.objects["Door.001"].name, scene.objects["Floor"].name = "Zoë", "Way out", "F"
    renamed = api.simulate(8)
    assert same(renamed, take) and ("Zoë", "left", "Way out") in [e[1:] for e in renamed.events]


@pytest.mark.slow
def test_a_duplicate_is_somebody_else_with_the_same_route(scene, cast):
    before = api.simulate(1)
    twin = cast.copy()
    twin.name, twin.location.y = "Aaron", 2
    scene.collection.objects.link(twin)
    after = api.simulate(9)
    ids = dict(zip(after.names, after.ids, strict=True))
    assert ids["Ana"] == before.ids[-1] != ids["Aaron"]
    assert ("Aaron", "left", "Door") in [event[1:] for event in after.events]


@pytest.mark.slow
def test_a_copy_of_the_scene_has_its_own_take_and_routes(scene, cast):
    take = api.simulate(2)
    bpy.ops.scene.new(type="FULL_COPY")
    assert bpy.context.scene != scene
    assert "left" in [event.kind for event in api.simulate(9).events]
    bpy.context.window.scene = scene
    assert same(api.stored_take(), take)


def test_disabling_the_add_on(cast):
    take = api.simulate(2)
    ivihumans.unregister()
    assert not hasattr(bpy.types.Scene, "ivihumans") and not bpy.app.handlers.depsgraph_update_post
    ivihumans.register()
    assert same(api.stored_take(), take) and same(api.simulate(2), take)


@pytest.mark.slow
@pytest.mark.parametrize(("fps", "base", "start"), [(24, 1.001, 1), (30, 1, 101), (60, 1, -10)])
def test_the_motion_does_not_depend_on_the_frame_rate(scene, cast, fps, base, start):
    usual = api.simulate(4)
    scene.render.fps, scene.render.fps_base, scene.frame_start = fps, base, start
    take = api.simulate(4)
    assert len(take.positions) == round(4 * fps / base)
    assert np.array_equal(take.tracks.root, usual.tracks.root)


@pytest.mark.slow
@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("how", ["keys", "parent", "appears"])
def test_an_animated_gate_holds_an_agent_until_it_opens(scene, how, hidden):
    api.set_walkable(floor(10, 2))
    mover = gate = box("Gate", (0, -1, 0), (0.1, 1, 2))
    if how == "parent":
        mover = gate.parent = bpy.data.objects.new("Hinge", None)
        scene.collection.objects.link(mover)
    if how == "appears":
        for frame, gone in ((1, True), (10, False), (145, True)):
            gate.hide_render = gone
            gate.keyframe_insert("hide_render", frame=frame)
    else:
        for frame in (145, 155):
            mover.keyframe_insert("location", frame=frame)
            mover.location.z += 3
    gate.hide_viewport = hidden
    api.add_key_location("Beyond", (4, 0, 0))
    api.add_agent("Ana", (-4, 0, 0), route=["Beyond"])
    scene.frame_set(200)
    x = api.simulate(12).positions[:, 0, 0]
    assert -1.5 < x[:144].max() < -0.2 and x[-1] > 3.9
    assert scene.frame_current == 200 and (gate.hide_viewport, gate.hide_get()) == (hidden, False)


def test_an_interrupted_run_leaves_the_scene_and_the_last_take(scene, cast):
    take = api.simulate(1)
    scene.frame_set(17)

    def interrupt(_share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        api.simulate(5, progress=interrupt)
    assert api.stored_take() is take and scene.frame_current == 17


@pytest.mark.slow
def test_an_earlier_bake_is_not_scenery(cast):
    take = api.simulate(3)
    api.bake(take)
    again = api.simulate(3)
    assert same(again, take) and again.events == take.events
    assert api.baked_rig(cast).visible_get()
