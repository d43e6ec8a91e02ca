"""Motion libraries from folders, packs and actions, measured on the baked rig."""

import shutil

import bpy
import numpy as np
import paces
import pytest
from footfalls import (
    add_agents,
    build_course,
    import_character,
    measure_feet,
    pace_tracks,
    play,
    take_for,
)
from format_file import FOLDER
from instancing import FULL, add_camera, add_crowd, bake_instances, show_all, shown, slides
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.bake import baking
from ivihumans.ivihumans_addon.blender.pipeline.bake.outdated import outdated_bake
from ivihumans.ivihumans_addon.blender.pipeline.cast.motions import folders
from ivihumans.ivihumans_addon.core.packs.motions import MOTIONS
from libraries import ELBOW, write_captures
from pack_server import files_in, served_from, serving, zipped
from sets import floor


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    (tmp_path / "user").mkdir()
    monkeypatch.setenv("BLENDER_USER_DATAFILES", str(tmp_path / "user"))
    monkeypatch.setenv("IVIHUMANS_PACKS", str(tmp_path / "store"))


def plays_the_capture(agent):
    bones = [api.bone(agent, f"left_{name}") for name in ("upper_arm", "lower_arm", "hand")]
    limbs = np.diff(play(bones, 1.5, 1)[24:, :, :3, 3], axis=1)
    limbs /= np.linalg.norm(limbs, axis=2, keepdims=True)
    return np.abs(np.arccos((limbs[:, 0] * limbs[:, 1]).sum(axis=1)) + ELBOW).max() < 0.2


def walk_on(agents):
    baking.bake(bpy.context, take_for(agents, [paces.walk(2, 1.3) for _ in agents]))


@pytest.mark.slow
def test_feet_are_planted_on_any_character(scene, test_data, tmp_path):
    (folder := tmp_path / "accad").mkdir()
    for take in ("A02_Sway", "B01", "B02_WalkToStand.", "B03", "B09", "B22", "C03", "C05", "C14"):
        shutil.copy(next((test_data / "motion" / "accad").glob(f"Female1_{take}*")), folder)
    api.set_motion_library("FOLDER", folder)
    build_course()
    files = ("makehuman_mixamo.fbx", "Knight.glb")
    rigs = [import_character(test_data / "characters" / name) for name in files]
    names = ["start and stop", "upstairs fast", "walk to run", "walking turn", "start and stop"]
    agents = [*add_agents(3), *add_agents(1, rigs[0]), *add_agents(1, rigs[1])]
    baking.bake(bpy.context, take_for(agents, [pace_tracks(name) for name in names]))
    grounds = [paces.PACES[name].get("height", paces.level) for name in names]
    for name, feet in zip(names, measure_feet(agents, grounds, 6), strict=True):
        assert len(feet.slides) > 6 and feet.slides.max() < 0.01, name
        assert feet.sinking < 0.015 and feet.hovering < 0.02, name


@pytest.mark.slow
def test_everyone_has_the_scenes_library_unless_they_have_their_own(scene, tmp_path, monkeypatch):
    folder = write_captures(tmp_path / "Wälks" / "inner", walk=1.3).parent
    agents = add_agents(2)
    api.set_motion_library("FOLDER", folder)
    api.set_motion_library("GENERATED", agent=agents[1])
    assert api.analyse_motions().used == 1
    monkeypatch.setattr(folders, "analyse_file", None)  # It is not analysed twice.
    walk_on(agents)
    assert list(map(plays_the_capture, agents)) == [True, False]


@pytest.mark.slow
def test_the_button_reads_every_format_and_gives_reasons(scene, tmp_path):
    folder = write_captures(tmp_path / "takes", walk=1.3)
    rig = import_character(folder / "walk.bvh")
    rig.scale = (0.01,) * 3
    scene.frame_end = 96
    bpy.ops.export_scene.fbx(filepath=str(folder / "walk.fbx"), bake_anim_use_nla_strips=False)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "actions.blend"), copy=True)
    (folder / "broken.fbx").write_text("no")
    api.set_motion_library("FOLDER", folder)
    assert bpy.ops.ivihumans.analyse_motions() == {"FINISHED"}
    report = folders.motion_cache().report([folder])
    assert report.used == 3 and report.kinds.keys() == {"walks"}
    assert (
        list(report.left_out) == ["broken.fbx"] and "cannot read" in report.left_out["broken.fbx"]
    )


def test_a_library_that_is_missing_or_empty_is_named(scene, tmp_path):
    agents = add_agents()
    for library, folder, cause in (
        ("PACKS", None, "Get Motions"),
        ("FOLDER", tmp_path / "gone", "no folder .*gone"),
        ("FOLDER", tmp_path / "user", "no motion that can be used"),
    ):
        api.set_motion_library(library, folder)
        with pytest.raises(api.AuthoringError, match=cause):
            walk_on(agents)
    with pytest.raises(api.AuthoringError, match="Give a folder"):
        api.set_motion_library("FOLDER")


@pytest.mark.slow
def test_get_motions_installs_a_library_with_its_credit(scene, tmp_path, monkeypatch):
    data = zipped(files_in(write_captures(tmp_path / "takes", walk=1.3)) | {"run.py": b"1"})
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(bpy.context.preferences.system, "use_online_access", True)
    with serving(files={"female1_bvh": data}) as server:
        monkeypatch.setattr(MOTIONS, "offered", served_from(server.address, MOTIONS.offered))
        with pytest.raises(RuntimeError, match=r"A man's .*Install from File"):
            bpy.ops.ivihumans.get_motions()
    (path := tmp_path / "Male1_bvh (1).zip").write_bytes(data)
    bpy.ops.ivihumans.install_from_file(filepath=str(path), noun="motions")
    assert not api.missing_packs("motions") and not api.packs()
    for pack in api.packs("motions"):
        assert "ACCAD" in pack.credit and list(files_in(pack.folder)) == ["walk.bvh"]
    api.set_motion_library("PACKS")
    walk_on(agents := add_agents())
    assert plays_the_capture(agents[0])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_the_clip_slots_of_a_released_file_are_a_library(scene, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / "format_1.blend"))
    (agent,) = agents = add_agents()
    rig = import_character(write_captures(tmp_path, walk=1.3) / "walk.bvh")
    rig.scale = (0.01,) * 3
    # As that version stores a walk: its role is the default, and so is left out of the file.
    agent.ivihumans_bake.clips.add().action = rig.animation_data.action
    assert [clip.role for clip in api.clips(agent)] == ["WALK"]
    walk_on(agents)
    assert plays_the_capture(agent)


@pytest.mark.slow
def test_a_bake_is_out_of_date_after_a_change_of_library_and_not_after_save_as(scene, tmp_path):
    write_captures(tmp_path / "takes", walk=1.3)
    api.set_walkable(floor(4, 4))
    api.add_agent("Ana", (0, 0, 0), senses=False)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    api.simulate(0.3)
    api.bake()
    api.set_motion_library("FOLDER", "//takes")
    assert "Ana" in outdated_bake(scene)
    api.bake()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "user" / "shot.blend"))
    assert not outdated_bake(scene) and api.analyse_motions().used == 1


@pytest.mark.slow
def test_instances_play_the_library_with_planted_feet(scene, tmp_path):
    folder = write_captures(tmp_path / "takes", walk=1.3, stand=0.0)
    api.set_motion_library("FOLDER", folder, add_crowd(2, "Matched", height=1.7))
    add_crowd(1, "Generated", height=1.7)
    bake_instances([paces.walk(3, speed) for speed in (1.2, 0, 0)])
    add_camera((2, -30, 1))
    show_all(FULL, 0)
    slid, lowest = next(slides(np.arange(1, 70)))
    assert len(slid) >= 4 and slid.mean() < 0.015 and np.abs(lowest).max() < 0.015
    # Bent elbows put the hands well ahead of the body.
    depths = [np.ptp(points[points[:, 2] > 0.8, 0]) for _, points in shown(30).values()]
    assert min(depths[:2]) > depths[2] + 0.1
