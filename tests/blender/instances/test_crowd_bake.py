"""Choosing between rigs and instances, editing members, characters, and leaving no trace."""

import bpy
import numpy as np
import pytest
from footfalls import import_character
from humanoids import humanoid
from instancing import (
    FULL,
    LIGHT,
    add_camera,
    add_crowd,
    bake_instances,
    points_of_rig,
    record,
    show_all,
    shown,
)
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.bake import baking
from ivihumans.ivihumans_addon.blender.pipeline.feature import Feature
from ivihumans.ivihumans_addon.blender.pipeline.instances import records
from ivihumans.ivihumans_addon.blender.pipeline.instances.picking import Picker
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from mathutils.kdtree import KDTree
from paces import walk

KINDS = ("objects", "meshes", "armatures", "materials", "node_groups", "collections", "actions")


def census():
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in (*KINDS, "scenes")}


def gaps(points, others):
    tree = KDTree(len(others))
    for index, point in enumerate(others.tolist()):
        tree.insert(point, index)
    tree.balance()
    return np.array([tree.find(point)[2] for point in points[::7].tolist()])


def rigs():
    return sorted(obj.name for obj in bpy.context.scene.objects if obj.type == "ARMATURE")


@pytest.mark.slow
def test_auto_rigs_single_agents_and_those_near_the_camera(scene, monkeypatch):
    class Counting(Feature):
        def bake(self, context, take):
            calls.append(take)
            return []

    calls = []
    monkeypatch.setattr(
        "ivihumans.ivihumans_addon.blender.pipeline.bake.baking.features", lambda: [Counting()]
    )
    api.add_agent("Ana", (0, 0, 0))
    api.set_look(add_crowd(5, height=1.7), detail="LIGHT")
    places = [(0, 50), (0, 4), (0, -3), (0, 20), (30, 5), (0, 5.5)]
    take = record([walk(2, at=at) for at in places])
    camera = add_camera((0, 0, 1.5))
    for frame, x in ((1, 0), (12, 0), (36, 30)):
        camera.location.x = x
        camera.keyframe_insert("location", frame=frame)
    scene.ivihumans_instances.most_rigs, scene.ivihumans_instances.variety = 2, 1
    api.bake(take)
    assert rigs() == ["Ana Rig", "Crowd.0001 Rig", "Crowd.0004 Rig"]
    assert len(shown(1)) == 3 and sorted(records.baked_ids(scene)) == sorted(take.ids)
    assert calls == [take]
    with pytest.raises(AuthoringError, match="Promote it first"):
        api.bone("Crowd.0002", "head")
    with pytest.raises(AuthoringError, match="has a rig already"):
        api.promote_member("Crowd.0001")
    with pytest.raises(AuthoringError, match="one of AUTO, RIGS, INSTANCES"):
        api.bake(take, method="puppets")

    api.move_member("Crowd.0001", (2, 0, 0))
    api.hide_member("Crowd.0004")
    assert rigs() == ["Ana Rig", "Crowd.0001 Rig"] and len(shown(1)) == 3
    assert api.baked_rig("Crowd.0001").location[:] == pytest.approx((2, 4, 0), abs=0.01)
    api.hide_member("Crowd.0004", False)
    assert len(rigs()) == 3


@pytest.mark.slow
def test_a_promoted_member_looks_the_same_and_edits_outlast_baking(scene):
    api.set_idle_life(add_crowd(3), idle_life=False)  # a rig has poses that an instance lacks
    add_camera((0, -30, 1))
    before = census()
    bake_instances([walk(2, at=(2 * n, 0)) for n in range(3)], variety=2)
    show_all(FULL, 0)
    points = shown(20)[1][1]
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    worn = [{m.name for m in each.object.data.materials} for each in instances if each.is_instance]

    rig = api.promote_member("Crowd.0002")
    assert sorted(shown(20)) == [0, 2]
    assert len(points_of_rig(rig)) == len(points)
    assert np.linalg.norm(points_of_rig(rig) - points, axis=1).mean() < 0.06
    assert points_of_rig(rig)[:, 2].max() == pytest.approx(points[:, 2].max(), abs=0.015)
    assert {m.name for part in rig.children for m in part.data.materials} in worn

    still = shown(20)[2][1]
    api.hide_member("Crowd.0001")
    api.move_member("Crowd.0003", (0, 3, 1))
    for _ in range(2):
        assert list(shown(20)) == [2] and rigs() == ["Crowd.0002 Rig"]
        assert shown(20)[2][1] - still == pytest.approx(still * 0 + (0, 3, 1), abs=1e-4)
        picker = Picker(scene, api.stored_take())
        rays = [(np.array([x, -9, 1.5]), np.array([0, 1.0, 0])) for x in (0, 2, 3, 4)]
        assert [picker.on_ray(*ray) for ray in rays] == [None, 1, None, 2]
        api.bake(method="INSTANCES")
    api.demote_member("Crowd.0002")
    assert sorted(shown(20)) == [1, 2] and not rigs()
    assert [edit.title for edit in scene.ivihumans_instances.edits] == ["Crowd.0001", "Crowd.0003"]

    record([walk(1)] * 3)
    with pytest.raises(AuthoringError, match="Bake again"):
        api.promote_member("Crowd.0002")
    assert len(scene.ivihumans_instances.edits) == 2
    api.clear_bake()
    assert census() == before


@pytest.mark.slow
def test_baking_one_crowd_leaves_the_other_and_a_cancelled_bake_leaves_nothing(scene):
    first, second = add_crowd(2, "First", height=1.7), add_crowd(1, "Second", height=1.7)
    for crowd in (first, second):
        api.set_look(crowd, detail="LIGHT")
    bake_instances([walk(1, at=(3 * n, 0)) for n in range(3)])
    before = census()
    job = baking.Bake(bpy.context, api.stored_take(), method="INSTANCES")
    list(job.rehearse())
    job.abandon()
    assert census() == before

    take = record([walk(1, at=(3 * n, 5)) for n in range(3)])
    for _ in range(2):
        api.bake(take, [second], method="INSTANCES")
    crowds = [crowd.object.data.attributes["shown"] for crowd in scene.ivihumans_instances.crowds]
    assert [[each.value for each in shown.data] for shown in crowds] == [[1, 1, 0], [1]]
    assert records.baked_ids(scene).tolist() == take.ids[2:]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["makehuman_mixamo.fbx", "Knight.glb"])
def test_a_character_is_instanced_as_its_rig_would_stand(scene, test_data, name):
    character = import_character(test_data / "characters" / name)
    meshes = [obj for obj in character.children if obj.type == "MESH"]
    api.set_rig(add_crowd(2), character)
    add_camera((0, -30, 1), size=(1000, 500))
    before = census()
    bake_instances([walk(2, heading=1.0, at=(4, 2)), walk(2, 1.0)])
    assert all(mesh.hide_render for mesh in meshes)
    show_all(LIGHT, 10_000)
    rough = shown(20)[0][1]
    show_all(FULL, 0)
    points = shown(20)[0][1]

    assert api.promote_member("Crowd.0001") == character
    scene.frame_set(20)
    assert not any(mesh.hide_render for mesh in meshes)
    posed = points_of_rig(character)
    assert len(posed) == len(points) and gaps(points, posed).mean() < 0.025 * posed[:, 2].max()
    assert gaps(rough, points).mean() < 0.03
    api.demote_member("Crowd.0001")
    scene.frame_set(20)
    assert all(mesh.hide_render for mesh in meshes)
    api.clear_bake()
    assert not any(mesh.hide_render for mesh in meshes) and census() == before


@pytest.mark.slow
def test_what_cannot_be_instanced_is_refused_and_leaves_nothing(scene, monkeypatch):
    character = humanoid()
    bpy.data.objects.remove(character.children[0])
    api.set_rig(add_crowd(2), character)
    before = census()
    with pytest.raises(AuthoringError, match="no mesh that renders"):
        bake_instances([walk(1)] * 2)
    for limit, most in (("MOST_BODIES", 0), ("MOST_ROWS", 20)):
        monkeypatch.setattr(
            f"ivihumans.ivihumans_addon.blender.pipeline.instances.crowd.{limit}", most
        )
        with pytest.raises(AuthoringError, match=f"{most // 20} would fit"):
            bake_instances([walk(1)] * 2)
    assert census() == before
