"""What the nodes make of a take."""

import bpy
import numpy as np
import pytest
from instancing import (
    COARSE,
    FULL,
    LIGHT,
    add_camera,
    add_crowd,
    bake_instances,
    show_all,
    shown,
    slides,
)
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.rigs.settings import bake_settings
from ivihumans.ivihumans_addon.core.motion.cues import SITTING, SPEECH, Cue
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from paces import walk


@pytest.mark.slow
def test_feet_stay_planted_at_any_speed_and_height(scene):
    add_crowd(2, "Short", height=1.6)
    add_crowd(2, "Tall", height=1.72)
    stop_and_go = [(0.5, 0), (1.3, 1.3), (2.2, 1.3), (3, 0)]
    bake_instances([walk(3.5, speed) for speed in (0.5, 1.5, 1.1, stop_and_go)])
    add_camera((2, -30, 1))
    show_all(FULL, 0)
    *steady, starting = slides(np.arange(1, 84))
    for slid, lowest in steady:
        assert len(slid) >= 4 and slid.mean() < 0.015 and slid.max() < 0.03
        assert np.abs(lowest).max() < 0.015
    assert starting[0].mean() < 0.04 and starting[0].max() < 0.08


@pytest.mark.slow
def test_people_sit_talk_look_come_and_go(scene):
    bake_settings(add_crowd(5, height=1.7)).idle_life = False
    tracks = [walk(8, at=(0, 0)) for _ in range(5)]
    tracks[1].posture[24:150] = Posture.SEATED
    tracks[3].head[:, 0, 0] = 0.6
    tracks[4].posture[:10] = tracks[4].posture[31:] = Posture.ABSENT
    bake_instances(tracks, [(2, Cue(SPEECH, 0.5, 8))])
    add_camera((0, -30, 1))
    show_all(FULL, 0)
    assert [4 in shown(frame) for frame in (10, 11, 31, 32)] == [False, True, True, False]

    frames = np.arange(1, 190, 9)
    everyone = [shown(frame) for frame in frames]
    stands, sits, talks, looks = (np.array([each[n][1] for each in everyone]) for n in range(4))
    tops = sits[..., 2].max(axis=1)
    assert tops[[0, -1]] == pytest.approx(1.7, abs=0.05)
    assert tops[(frames > 60) & (frames < 115)] == pytest.approx(0.46 + 0.53 * 1.7, abs=0.05)
    assert np.ptp(stands, axis=0).max() < 0.12 and np.ptp(talks, axis=0).max() > 0.2

    def facing(points):
        head = points[stands[0, :, 2] > 1.55, :2] @ (1, 1j)
        return head - head.mean()

    turn = np.angle(np.vdot(facing(stands[0]), facing(looks[0])))
    assert turn == pytest.approx(0.6, abs=0.06)


@pytest.mark.slow
def test_each_sits_at_the_height_of_their_own_seat(scene):
    seats = (0.33, 0.46, 0.46, 0.76)
    add_crowd(4, height=1.7)
    tracks, cues = [walk(6, at=(0, 0)) for _ in seats], []
    for column, seat in enumerate(seats):
        tracks[column].posture[:] = Posture.SEATED
        cues.append((column, Cue(SITTING, -10, 13.5, np.array([[-0.37, 0, seat]]))))
    for column, seat in enumerate((0.33, 0.7, 0.46, 0.76)):  # the second moves to a stool
        cues.append((column, Cue(SITTING, 3.5, 20, np.array([[-0.37, 0, seat]]))))
    bake_instances(tracks, cues)
    add_camera((0, -30, 1))
    show_all(FULL, 0)
    first, later = ([each[n][1][:, 2] for n in range(4)] for each in (shown(12), shown(130)))
    assert [z.max() - 0.53 * 1.7 for z in first] == pytest.approx(seats, abs=0.06)
    assert later[1].max() - first[1].max() == pytest.approx(0.24, abs=0.07)
    assert [first[n].min() for n in (0, 2)] == pytest.approx((0, 0), abs=0.03)


@pytest.mark.slow
def test_whoever_sits_on_high_seats_and_low_keeps_to_the_takes_root(scene):
    api.set_look(add_crowd(1, height=1.55), detail="LIGHT")
    tracks, seats = walk(15, at=(0, 0)), {2: 0.3, 7: 0.78, 12: 0.46}
    tracks.root[:] = 0
    cues = [(0, Cue(SITTING, at - 1.9, 4, np.array([[0, 0, seat]]))) for at, seat in seats.items()]
    bake_instances([tracks], cues)
    add_camera((0, -30, 1))
    show_all(FULL, 0)
    for at, seat in seats.items():
        crown = shown(24 * at)[0][1][:, 2].max()
        assert crown - 0.53 * 1.55 == pytest.approx(seat, abs=0.07)
        instances = bpy.context.evaluated_depsgraph_get().object_instances
        (lift,) = [each.matrix_world.translation.z for each in instances if each.is_instance]
        assert abs(lift) < 0.02


@pytest.mark.slow
def test_people_are_where_the_take_has_them_in_any_units(scene):
    scale, fps, start = 0.01, 30, 101
    scene.unit_settings.scale_length, scene.render.fps, scene.frame_start = scale, fps, start
    add_crowd(2, height=1.7)
    bake_instances([walk(4, 1.3, turning=0.8, at=(500, 70)), walk(4, 1.0, at=(503, 70))])
    for second in (0, 1.5, 3.9):
        people = shown(start + second * fps)
        expected = [500 + 70j + 1.3 / 0.8j * (np.exp(0.8j * second) - 1), 503 + 70j + second]
        for number, place in enumerate(expected):
            points = people[number][1] * scale
            hips = points[np.abs(points[:, 2] - 1.1) < 0.1, :2] @ (1, 1j)
            assert abs(hips.mean() - place) < 0.09
            assert points[:, 2].max() == pytest.approx(1.7, abs=0.07)
    add_camera((503 / scale, 60 / scale, 1 / scale), size=(1000, 500))
    scene.ivihumans_instances.full_above = 225  # 1.7 m at 10 m are 236 px through 50 mm
    assert shown(start)[1][0] == FULL
    scene.ivihumans_instances.full_above = 245
    assert shown(start)[1][0] == LIGHT


@pytest.mark.slow
def test_detail_follows_the_camera_its_lens_and_its_cuts(scene):
    add_crowd(4, height=1.7)
    bake_instances([walk(1, at=at) for at in ((0, 10), (0, 40), (0, 100), (0, -12))])

    def levels(frame=1):
        return [level for _, (level, _) in sorted(shown(frame).items())]

    assert levels() == [LIGHT] * 4
    camera = add_camera((0, 0, 1), size=(1000, 500))
    assert levels() == [FULL, LIGHT, COARSE, LIGHT]
    camera.data.lens = 150
    assert levels() == [FULL, FULL, LIGHT, LIGHT]
    scene.ivihumans_instances.most_full_in_viewport = 1
    assert levels() == [FULL, LIGHT, LIGHT, LIGHT]
    scene.render.resolution_percentage = 10
    assert levels()[:3] == [LIGHT, COARSE, COARSE]
    other = add_camera((0, 101, 1), (np.pi / 2, 0, np.pi), size=(1000, 500))
    for frame, each in ((1, camera), (10, other)):
        scene.timeline_markers.new("Cut", frame=frame).camera = each
    assert levels(1)[:3] == [LIGHT, COARSE, COARSE]
    scene.frame_set(11)  # Blender 4.2's viewport follows a cut one frame late
    assert levels(12)[:3] == [COARSE, COARSE, FULL]
    assert not bpy.app.autoexec_fail
