"""What crowds do in a run."""

import numpy as np
import pytest
from crowd_scenes import column, ground, least_gap, parties, pops, starts
from ivihumans import api
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from ivihumans.ivihumans_addon.demos.furniture import bench
from sets import add_camera, aim, box
from shoots import replay_from


def events(take, kind):
    return [event for event in take.events if event.kind == kind]


def walked(take):
    return np.nansum(np.linalg.norm(np.diff(take.positions[::6], axis=0), axis=2), axis=0)


@pytest.mark.slow
def test_wanderers_keep_moving_and_keep_their_area_evenly_filled(scene):
    ground(50, 50)
    box("Kiosk", (3, 3, 0), (6, 6, 2))
    api.populate("Crowd", (0, 0, 0), 120, width=36, senses=False)
    take = api.simulate(seconds=40)
    radius = np.hypot(*take.positions.T[:2])
    assert walked(take).min() > 15 and np.median(walked(take)) > 35
    assert radius.max() < 19.5
    assert 0.15 < (radius[:, -240:] < 9).mean() < 0.42, "a quarter of the area"
    assert np.array_equal(api.simulate(seconds=5).positions, take.positions[:120])
    assert not np.allclose(api.simulate(seconds=5, seed=1).positions, take.positions[:120])


@pytest.mark.slow
def test_a_new_crowd_does_not_change_where_a_distant_one_goes(scene):
    ground(60, 12)
    api.populate("West", (-20, 0, 0), 20, width=10, couples=0.5, senses=False)
    alone = api.simulate(seconds=8)
    api.populate("East", (20, 0, 0), 20, width=10, chatting=0.5, senses=False)
    both = api.simulate(seconds=8)
    columns = [both.names.index(name) for name in alone.names]
    assert np.allclose(both.positions[:, columns], alone.positions, atol=1e-3)


@pytest.mark.slow
def test_strollers_visit_the_places_of_their_route_in_any_order_and_then_leave(scene):
    ground(24, 24)
    for name, x, y in (("A", -7, -7), ("B", 7, -7), ("C", 0, 7), ("Elsewhere", -9, 9)):
        api.add_key_location(name, (x, y, 0), duration=1)
    api.add_key_location("Gate", (11, 11, 0), 1, exit=True)
    route = ["A", "B", "C", "Gate"]
    api.populate("Crowd", count=24, route=route, activity="STROLL", stroll_for=30, senses=False)
    take = api.simulate(seconds=80)
    visits = {name: [] for name in take.names}
    for event in events(take, "arrived"):
        visits[event.agent].append(event.subject)
    assert {each[0] for each in visits.values()} >= {"A", "B", "C"}
    assert set().union(*visits.values()) == set(route)
    assert len(events(take, "left")) == 24 and min(e.time for e in events(take, "left")) > 15


@pytest.mark.slow
def test_a_whole_mix_takes_its_route_and_keeps_off_avoided_ground(scene):
    ground()
    api.paint([(-10, 6, 0), (10, 6, 0)], 4, "AVOID")
    api.add_key_location("Gate", (9, -4, 0), 1.5, exit=True)
    api.populate("Leaving", count=12, route=["Gate"], mix=[{}, {}, {}], senses=False)
    api.populate("Staying", count=20, senses=False)
    take = api.simulate(seconds=25)
    assert len(events(take, "left")) == 12 and np.nanmax(take.positions[..., 1]) < 3


def test_strolling_needs_somewhere_to_go(scene):
    ground()
    api.populate("Crowd", count=3, activity="STROLL")
    with pytest.raises(api.AuthoringError, match="'Crowd' strolls among key locations, but"):
        api.simulate(seconds=1)


@pytest.mark.slow
def test_companions_keep_together_round_a_wall_and_leave_together(scene):
    ground(40, 20)
    box("Wall", (0, -10, 0), (0.3, 4, 2))
    api.add_key_location("Gate", (18, -6, 0), 1.5, exit=True)
    shares = {"couples": 0.5, "families": 0.5}
    api.populate("Crowd", (-12, 0, 0), 30, width=14, route=["Gate"], senses=False, **shares)
    take = api.simulate(seconds=70)
    left = {take.names.index(event.agent): event.time for event in events(take, "left")}
    assert len(left) == len(events(take, "left")) == len(events(take, "arrived")) == 30
    for party in parties():
        spread = np.linalg.norm(take.positions[:, party[1:]] - take.positions[:, party[:1]], axis=2)
        assert np.nanmedian(spread) < 1.1 and np.nanmax(spread) < 4
        assert np.ptp([left[agent] for agent in party]) < 3


@pytest.mark.slow
def test_groups_chat_in_turns_looking_at_the_speaker_and_then_walk_off(scene):
    ground()
    api.populate("Crowd", count=20, chatting=1, chat_for=30, senses=False)
    take = api.simulate(seconds=55)
    speeches = [given for given in cues_of(take) if given.cue.gesture.speaks]
    assert len(parties()) > 3
    for party in parties():
        assert np.ptp(take.positions[: 14 * 24, party], axis=0).max() < 0.6
        turns = [given for given in speeches if given.agent in party]
        assert (
            len(turns) > 2 and (np.diff([(t.cue.start, t.cue.end) for t in turns], 1, 0) > 0).all()
        )
        row = int(take.tracks.rows(turns[1].cue.middle))
        listeners = party[party != turns[1].agent]
        offsets = take.tracks.gaze[row, listeners] - take.tracks.root[row, turns[1].agent]
        assert np.abs(offsets[:, :2]).max() < 0.05
        assert walked(take)[party].min() > 2
        assert np.ptp(take.positions[-1, party], axis=0).max() < 3.5


@pytest.mark.slow
def test_an_entrance_lets_people_in_at_its_rate_and_an_exit_lets_them_out(scene):
    ground(16, 8)
    api.add_key_location("Out", (7, 0, 0), 1, exit=True)
    api.add_entrance("In", (-6, 0, 0), 90, 20, delay=3, any_exit=True, couples=0.4, senses=False)
    take = api.simulate(seconds=42)
    present = np.isfinite(take.positions[..., 0])
    times = present.argmax(axis=0) / take.fps
    assert len(times) == len(events(take, "entered")) == len(events(take, "left")) == 30
    assert times.min() >= 3 and np.abs(np.histogram(times, 4, (3, 23.5))[0] - 7.5).max() < 3
    first = take.positions[present.argmax(axis=0), np.arange(30)]
    assert np.linalg.norm(first - (-6, 0, 0), axis=1).max() < 3
    others = np.linalg.norm(take.positions[present.argmax(axis=0)] - first[:, None], axis=2)
    assert np.nanmin(others[~np.eye(30, dtype=bool)]) > 0.4


def street(scale=1):
    """Its entrance and its exit are both in the middle of the frame."""
    ground(44 * scale, 12 * scale)
    api.add_key_location("Out", (3 * scale, 0, 0), 1, exit=True)
    api.add_entrance("In", (-3 * scale, 0, 0), 60, 12, route=["Out"], families=0.4, senses=False)
    api.add_agent("Ana", (0, 3 * scale, 0), route=["Out"], senses=False)
    return add_camera((0, -16 * scale, 4 * scale), (0, 0, scale))


def pan(scene, camera):
    for frame, x in ((1, -8), (300, 8), (600, -4)):
        aim(camera, (0, -16, 4), (x, 0, 1))
        camera.keyframe_insert("rotation_euler", frame=frame)


def zoom(scene, camera):
    for frame, lens in ((1, 70), (400, 24)):
        camera.data.lens = lens
        camera.data.keyframe_insert("lens", frame=frame)


def cut(scene, camera):
    cameras = [camera, add_camera((8, -16, 4), (8, 0, 1)), add_camera((-8, -16, 4), (-8, 0, 1))]
    for number in range(12):
        scene.timeline_markers.new("Cut", frame=1 + 50 * number).camera = cameras[number % 3]


def flatten(scene, camera):
    camera.data.type, camera.data.ortho_scale, camera.data.shift_x = "ORTHO", 14, 0.1


@pytest.mark.slow
@pytest.mark.parametrize("film", [None, pan, zoom, cut, flatten])
def test_nobody_appears_or_vanishes_in_shot(scene, film):
    camera = street()
    if film:
        film(scene, camera)
    assert pops(api.simulate(seconds=50)) == (25, 0)


@pytest.mark.slow
def test_they_do_when_the_author_allows_it_and_units_change_nothing(scene):
    scene.unit_settings.scale_length, scene.render.fps, scene.frame_start = 0.01, 30, 101
    street(100)
    assert pops(api.simulate(seconds=50)) == (25, 0)
    api.set_crowd_camera(unseen=False)
    assert pops(api.simulate(seconds=30)) == (25, 25)


def test_scenery_hides_an_exit_and_where_nothing_does_the_author_is_told(scene):
    ground(12, 12)
    api.add_key_location("Out", (0, 0, 0), exit=True)
    api.add_agent("Ana", (0, -4, 0), route=["Out"], senses=False)
    add_camera((0, -30, 6), (0, 0, 0), 35)
    take = api.simulate(seconds=12)
    assert (
        pops(take) == (0, 0) and "Nobody can leave by 'Out'" in events(take, "problem")[0].subject
    )
    box("Pillar", (-1.5, 1, 0), (-0.9, 1.6, 4))
    box("Hoarding", (2, 2, 0), (5.5, 2.2, 4))
    take = api.simulate(seconds=12)
    assert pops(take) == (1, 0) and not events(take, "problem")
    last = take.positions[np.isfinite(take.positions[:, 0, 0])][-1, 0]
    assert last[0] > 2 and last[1] > 2


@pytest.mark.slow
@pytest.mark.parametrize("moving", [False, True])
def test_crowds_keep_clear_of_the_camera(scene, moving):
    ground(30, 24)
    api.populate("Walkers", count=110, couples=0.3, senses=False)
    api.populate("Talkers", count=40, chatting=1, senses=False)
    camera = add_camera((-8, 0, 1.6), (0, 0, 1.6))
    for frame, x in ((1, -8), (480, 8)) if moving else ():
        camera.location.x = x
        camera.keyframe_insert("location", frame=frame)
    eyes = []
    for frame in range(480):
        scene.frame_set(1 + frame)
        eyes.append(camera.location[:2])
    nearest = []
    for radius in (0, 2.5):
        api.set_crowd_camera(keep_clear=radius)
        take = api.simulate(seconds=20)
        nearest.append(
            np.linalg.norm(take.positions[..., :2] - np.array(eyes)[:, None], axis=2).min()
        )
    assert nearest[0] < 1.5 and nearest[1] > 2.5
    assert np.median(walked(take)[column("role") == 0]) > 14


@pytest.mark.slow
def test_people_start_on_the_free_seats_of_their_area_and_the_rest_stand(scene):
    ground()
    benches = [bench().place("Bench", (x, 0, 0)) for x in (-3, 0, 8)]
    api.add_key_location("Gate", (0, -8, 0))
    api.make_smart(benches, "BENCH")
    first = api.populate(
        "First", (0, 0, 0), 3, width=10, seated=1, delay=4, route=["Gate"], senses=False
    )
    second = api.populate("Second", (0, 0, 0), 5, width=10, seated=1, senses=False)
    assert column("role").tolist().count(2) == 4 and least_gap(starts(first, second)) > 0.45
    take = api.simulate(seconds=12)
    seated = take.tracks.posture == Posture.SEATED
    assert np.array_equal(seated[0], column("role") == 2)
    assert seated[-1].sum() == 1 and walked(take)[:3].min() > 2


def test_seated_people_chat_with_those_on_their_own_bench(scene):
    ground()
    api.make_smart([bench().place("Bench", (x, 0, 0)) for x in (-4, 0, 4)], "BENCH")
    api.populate("Park", (0, 0, 0), 4, width=12, seated=1, chatting=1, senses=False)
    take = api.simulate(seconds=12)
    assert (take.tracks.posture == Posture.SEATED).all()
    x, speakers = take.positions[0, :, 0], {given.agent for given in cues_of(take)}
    assert abs(x[0] - x[1]) < 1.5 and abs(x[2] - x[3]) < 1.5 and abs(x[0] - x[2]) > 2
    assert speakers & {0, 1} and speakers & {2, 3}


@pytest.mark.slow
def test_companions_stay_with_one_who_stops_to_watch_and_then_go_on_together(scene):
    ground(40, 14)
    api.add_key_location("Far end", (18, 0, 0), 2)
    api.set_state(api.add_agent("Mime", (0, 4, 0), senses=False), performing=1)
    api.add_profile("Curious")
    api.add_reaction("Curious", "WATCH", "performing", distance=8, chance=1, seconds=8, keep=1.5)
    mix = [{"share": 3}, {"profile": "Curious"}]
    api.populate("Family", (-14, 0, 0), 4, families=1, route=["Far end"], mix=mix, senses=False)
    take = api.simulate(seconds=55)
    family = take.positions[:, [name != "Mime" for name in take.names]]
    (reaction,) = events(take, "reacted to")
    assert np.ptp(family, axis=1)[240:].max() < 4
    assert (np.linalg.norm(family - (0, 4, 0), axis=2).max(axis=1) < 4.5).sum() > 4 * take.fps
    assert reaction.subject == "Mime" and family[-1, :, 0].min() > 15


def test_a_script_that_leaves_does_so_out_of_shot(scene):
    ground(44, 12)
    api.add_key_location("Out", (3, 0, 0), 1, exit=True)
    api.add_step(api.add_agent("Ana", (0, 0, 0), senses=False), "LEAVE")
    add_camera((0, -16, 4), (0, 0, 1))
    assert pops(api.simulate(seconds=12)) == (1, 0)


@pytest.mark.slow
def test_simulating_from_a_frame_carries_on_with_those_who_were_coming_and_going(scene):
    street()
    scene.frame_end = 45 * 24
    first = api.simulate()
    again = replay_from(9 * 24)
    np.testing.assert_allclose(again.positions[:200], first.positions[:200], atol=1e-3)
    assert pops(again) == (25, 0)
    assert (len(events(again, "entered")), len(events(again, "left"))) == (12, 13)
