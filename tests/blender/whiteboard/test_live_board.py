"""Walls that change during a run: from a file, a sequence, a movie and the camera's driver."""

import os
import subprocess
import sys

import boards
import bpy
import cv2
import numpy as np
import pytest
from furnishings import problems
from ivihumans import api
from ivihumans.ivihumans_addon import cli
from ivihumans.ivihumans_addon.blender.features.whiteboard import projector
from ivihumans.ivihumans_addon.blender.features.whiteboard.solids import prism
from ivihumans.ivihumans_addon.core.navigation.mesh_edges import rim_length
from ivihumans.ivihumans_addon.core.whiteboard.history import RECORD, History
from ivihumans.ivihumans_addon.core.whiteboard.outlines import trace
from levels import SIZE, WIDTH, pixels_of, two_rooms, walled

DOOR, WALL = (240, 75), (240, 230)
LIVE = {"length": WIDTH, "people": 0, "live": True, "corners": [(0, 0), (1, 0), (1, 1), (0, 1)]}


def at(x, y):
    return api.board_point(x / SIZE[0], y / SIZE[1])


def walker(start=(150, 230), goal=(330, 230), **options):
    api.add_key_location("Goal", at(*goal))
    return api.add_agent("Ana", at(*start), route=["Goal"], **options)


def bridged():
    """The door is shut, and a strip of paper, a little whiter than the board, lies on the wall."""
    picture = two_rooms(door=False, paper=(225, 225, 225))
    cv2.rectangle(picture, (203, 208), (283, 258), (205, 205, 205), -1)
    cv2.rectangle(picture, (200, 205), (280, 255), (245, 245, 245), -1)
    return picture


def film(path, pictures, rate=10):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"mp4v"), rate, SIZE)
    for picture in pictures:
        writer.write(picture[..., ::-1])
    writer.release()
    return path


def changes(take):
    return History.of(take.records[RECORD]).times[1:]


def arrival(take):
    return next(event.time for event in take.events if event.kind == "arrived")


def saving(path, seconds, pictures):
    """A progress callback, which writes each picture or bytes once its time has come."""

    def progress(share):
        if (picture := pictures.pop(round(share * seconds, 2), None)) is not None:
            path.write_bytes(picture) if isinstance(picture, bytes) else boards.save(path, picture)

    return progress


@pytest.mark.slow
@pytest.mark.parametrize("source", ["file", "sequence", "movie"])
def test_paper_bridges_a_wall_in_the_run_the_take_and_the_bake(scene, tmp_path, source):
    shut, progress = two_rooms(door=False, paper=(225, 225, 225)), None
    if source == "movie":
        walls = api.import_board(
            film(tmp_path / "board.mp4", [shut] * 20 + [bridged()] * 5), **LIVE
        )
    elif source == "sequence":
        for number, picture in ((8, bridged()), (9, shut), (10, shut), (11, bridged())):
            boards.save(tmp_path / f"take 2 ({number}).png", picture)
        walls = api.import_board(tmp_path / "take 2 (9).png", kind="SEQUENCE", rate=1, **LIVE)
    else:
        walls = api.import_board(boards.save(tmp_path / "board.png", shut), **LIVE)
        progress = saving(tmp_path / "board.png", 9, {2: bridged()})
    walker()
    take = api.simulate(9, progress=progress)
    way = pixels_of(api, take.positions[:, 0])
    assert changes(take) == pytest.approx([2.125]) and not problems(take)
    assert way[:51, 0].max() < 235 and np.abs(way[:, 1] - 230).max() < 25 and arrival(take) < 8
    assert len(bpy.data.images) == 1
    if source != "movie":
        return
    api.bake(take)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "baked.blend"))
    for frame, stands in ((-5, True), (51, True), (52, False), (900, False)):
        scene.frame_set(frame)
        assert walled(api, walls, WALL, DOOR) == [stands, True]
    assert np.array_equal(api.simulate(9).positions, take.positions)
    api.clear_bake()
    assert walled(api, walls, WALL) == [True] and "Changing Walls" not in bpy.data.meshes
    assert not walls.modifiers
    api.bake(take)
    walls.modifiers[0].show_in_editmode = False
    api.clear_bake()
    assert walled(api, walls, WALL) == [True]
    api.bake(take)
    assert [(bool(m.node_group), m.show_in_editmode) for m in walls.modifiers] == [(True, False)]
    script = (
        "import bpy, os, sys; bpy.ops.wm.open_mainfile(filepath=sys.argv[1])\n"
        "for frame in (1, 60):\n"
        "    bpy.context.scene.frame_set(frame)\n"
        "    walls = bpy.context.evaluated_depsgraph_get().objects['Board Walls']\n"
        "    print('hit', walls.ray_cast((0, -2.6, 9), (0, 0, -1))[0], flush=True)\n"
        "os._exit(0)"
    )
    played = subprocess.check_output(
        [sys.executable, "-c", script, tmp_path / "baked.blend"], text=True
    )
    assert "hit True\nhit False" in played


@pytest.mark.slow
def test_a_moved_scaled_level_in_centimetres_follows_too_and_repeats_its_past(scene, tmp_path):
    scene.unit_settings.scale_length, scene.render.fps, scene.frame_start = 0.01, 30, 101
    path = boards.save(tmp_path / "board.png", two_rooms())
    walls = api.import_board(path, **LIVE)
    floor = walls.parent
    floor.location, floor.rotation_euler.z, floor.scale = (5000, 900, 300), 0.7, (0.8, 0.8, 1.2)
    bpy.context.view_layer.update()
    walker()
    larger = cv2.resize(bridged(), None, fx=1.5, fy=1.5)
    take = api.simulate(8, progress=saving(path, 8, {1: larger}))
    assert pixels_of(api, take.positions[:, 0])[:, 1].min() > 150 and arrival(take) < 8
    boards.save(path, two_rooms())
    scene.frame_end = 101 + 120
    again = api.simulate_from(101 + 60)
    assert changes(again) == pytest.approx([1.125, 2.0], abs=0.05)
    api.bake(again)
    for frame, stands in ((101, True), (101 + 45, False), (101 + 65, True)):
        scene.frame_set(frame)
        assert walled(api, walls, WALL, DOOR) == [stands, not stands]


@pytest.mark.slow
def test_a_hand_herds_agents_and_one_under_a_new_wall_walks_off_it(scene, tmp_path):
    pictures = [two_rooms() for _ in range(50)]
    for number, picture in enumerate(pictures[5:]):
        cv2.rectangle(picture, (480, 110), (455 - 2 * number, 290), boards.SKIN, -1)
        cv2.line(picture, (100, 60), (100, 200), (20, 20, 20), 6)
    api.import_board(film(tmp_path / "hand.mp4", pictures), **LIVE)
    api.add_crowd("Flock", [at(430, 180), at(425, 200), at(430, 220), at(101, 130)])
    ends = pixels_of(api, api.simulate(6).positions[-1])
    assert (ends[:3, 0] < 366).all() and (np.abs(ends[:3, 1] - 200) < 50).all()
    assert 8 < abs(ends[3, 0] - 100.5) < 25


@pytest.mark.slow
def test_painting_on_the_image_during_a_run_draws_walls(scene):
    image = bpy.data.images.new("Painted", *SIZE)

    def paint(picture):
        rgba = np.dstack([picture[::-1] / 255, np.ones(SIZE[::-1])])
        image.pixels.foreach_set(rgba.astype("f").ravel())

    paint(two_rooms())
    api.import_board(image, must_be_seen=True, **LIVE)
    walker((150, 75), (330, 75))
    take = api.simulate(6, progress=lambda share: share == 1 / 12 and paint(two_rooms(door=False)))
    assert changes(take) == [0.625] and pixels_of(api, take.positions[:, 0])[:, 0].max() < 235
    assert [event.time < 1.5 for event in take.events if event.kind == "blocked"][:1] == [True]


@pytest.mark.slow
def test_the_demos_board_changes_and_its_people_cross_on_the_paper(scene):
    bpy.ops.ivihumans.load_demo(name="whiteboard")
    take = api.simulate(16)
    x, y, _ = take.positions.reshape(-1, 3).T
    assert np.abs(y[np.abs(x - 13) < 0.1] - 7.8).max() < 1 and not problems(take)
    assert {"blocked", "ate"} <= {event.kind for event in take.events}


def test_solids_cover_just_their_outlines_however_those_touch_and_nest():
    random = np.random.default_rng(0)
    for _ in range(30):
        mask = cv2.GaussianBlur(random.random((64, 64)), (0, 0), 3) > 0.5
        outlines = [each / 64 for each in trace(mask, 0.0)]
        solid = prism(outlines)
        volume = -np.linalg.det(solid.vertices[solid.triangles].astype(float)).sum() / 6
        assert volume == pytest.approx(mask.mean(), rel=1e-5) and rim_length(solid) == 0


@pytest.mark.slow
def test_bad_pictures_are_reported_and_the_last_good_walls_stay(scene, tmp_path):
    path = boards.save(tmp_path / "board.png", two_rooms())
    api.import_board(path, **LIVE)
    walker()
    blank = np.full_like(two_rooms(), 255)
    take = api.simulate(4, progress=saving(path, 4, {1: blank, 2: b"nonsense", 3: bridged()}))
    first, second = problems(take)
    assert "is blank" in first and "not a picture" in second and "last good walls stay" in second
    assert changes(take) == pytest.approx([3.125])


@pytest.mark.slow
def test_the_driver_feeds_a_video_as_a_camera_until_it_goes_away(scene, tmp_path, capsys):
    feed = tmp_path / "feed" / "board.jpg"

    def drive(*pictures):
        video = film(tmp_path / "video.avi", pictures, 100)
        assert cli.main(["drive", "board", str(video), "--output", str(feed)]) == 0

    def progress(share):
        if share == 0.25:
            drive(two_rooms(), two_rooms(), bridged())
        elif share == 0.5:
            os.utime(feed, (0, 0))

    drive(two_rooms(), two_rooms())
    walls = api.import_board(feed, kind="CAMERA", length=WIDTH, people=0)
    assert walled(api, walls, WALL, DOOR) == [True, False]
    walker()
    os.utime(feed, (2e9, 2e9))
    take = api.simulate(8, progress=progress)
    assert changes(take) == pytest.approx([2.125]) and arrival(take) < 8
    assert ["camera has gone" in each for each in problems(take)] == [True]
    gone = api.simulate(1)
    assert problems(gone) == problems(take) and RECORD not in gone.records
    video = film(tmp_path / "video.avi", [np.roll(two_rooms(), 9 * n, 0) for n in range(30)], 100)
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    (tmp_path / "notes.mp4").write_text("no video")
    for source, message in ((video, "went away"), (tmp_path / "notes.mp4", "gives no picture")):
        assert cli.main(["drive", "board", str(source), "--output", str(feed)]) == 1
        assert message in capsys.readouterr().err
    assert cv2.imread(str(feed)) is not None and len(list(feed.parent.iterdir())) == 1


@pytest.mark.slow
@pytest.mark.parametrize("projecting", [False, True])
def test_an_agent_projected_on_a_blackboard_is_no_wall(scene, tmp_path, monkeypatch, projecting):
    monkeypatch.setattr(projector, "is_open", lambda: projecting)
    board = two_rooms(True, (40, 55, 45), (220, 220, 220))
    path = boards.save(tmp_path / "board.png", board)
    api.import_board(path, **LIVE)
    api.add_agent("Ana", at(120, 160))
    api.set_board(projector=[(0, 0), (1, 0), (1, 1), (0, 1)])
    spot = projector.spots(scene, at(120, 160)[None], np.zeros(1))
    cv2.fillPoly(board, np.int32(spot * SIZE), (255, 255, 255))
    take = api.simulate(2, progress=saving(path, 2, {0.5: board}))
    assert len(changes(take)) == (0 if projecting else 1)
