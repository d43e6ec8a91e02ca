import numpy as np
import pytest
import sets
from footfalls import measure_feet
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.instances.records import is_baked
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from shoots import arrivals, events_of, hall, path_of, speeds_of, walker


@pytest.mark.slow
def test_a_drag_bends_one_path_softly_and_the_feet_plant_again(scene):
    hall()
    ana = walker("Ana", (-5, 0), (4, 0))
    walker("Bo", (-5, -3), (4, -3))
    before = api.simulate(8)
    held = path_of(before, "Ana")[79]
    after = api.drag_path(ana, 80, np.add(held, (0, 1.2, 0)), falloff=3)

    old, new = path_of(before, "Ana"), path_of(after, "Ana")
    assert np.allclose(new[79], np.add(held, (0, 1.2, 0)), atol=1e-3)
    far = np.abs(old[:, 0] - held[0]) > 3.01
    assert far.sum() > 50 and np.allclose(old[far], new[far], rtol=0, atol=1e-9)
    assert np.abs(np.diff(new, 2, axis=0)).max() * 24**2 < 3, "no kink"
    assert np.array_equal(path_of(before, "Bo"), path_of(after, "Bo"))
    assert after.events == before.events
    way = np.gradient(new, axis=0)[30:130]
    assert np.abs(np.arctan2(way[:, 1], way[:, 0]) - after.tracks.heading[30:130, 0]).max() < 0.06

    api.bake()
    after = api.retime_path(ana, 80, 92)
    assert all(is_baked(scene, agent_id) for agent_id in after.ids)
    (feet,) = measure_feet([ana], [np.zeros_like], 7)
    assert len(feet.slides) > 10 and feet.slides.max() < 0.02 and feet.sinking < 0.02
    scene.frame_set(92)
    hips = api.bone(ana, "hips")
    assert np.linalg.norm(np.array((hips.id_data.matrix_world @ hips.head).xy) - new[79, :2]) < 0.12


def test_where_it_arrives_or_reaches_stays_put(scene):
    hall()
    ana = walker("Ana", (-6, 0), (-1, 0), (6, 0), duration=1.0)
    api.add_cue(ana, "REACH", 7.0, target=(2, 0.5, 1))
    before = api.simulate(12)
    after = api.drag_path(ana, 40, np.add(path_of(before, "Ana")[39], (0, 1, 0)), falloff=50)
    there = round(arrivals(before, "Ana")["Ana 1"] * 24)
    assert np.array_equal(path_of(after, "Ana")[there:], path_of(before, "Ana")[there:])
    for frame in (there + 10, 8 * 24 + 1):
        with pytest.raises(api.AuthoringError, match="keeps its place"):
            api.drag_path(ana, frame, (0, 2, 0))


def test_a_drag_climbs_a_ramp_and_is_refused_by_a_wall(scene):
    scene.unit_settings.scale_length = 0.5
    corners = [(-16, -8, -2), (16, -8, -2), (16, 8, 2), (-16, 8, 2)]
    api.set_walkable(sets.mesh_object("Slope", corners, [(0, 1, 2, 3)]))
    sets.box("Wall", (-6, -2.2, -1), (6, -2, 4))
    ana = walker("Ana", (-10, 0), (10, 0))
    held = api.simulate(8).positions[95, 0]
    for to, fault in (((0, -4, 0), "leave the ground at frame"), ((0, 6, 0), "have to run")):
        with pytest.raises(api.AuthoringError, match=fault):
            api.drag_path(ana, 96, to, falloff=0.6 if "run" in fault else 3)
    assert np.array_equal(api.stored_take().positions[95, 0], held)
    path = api.drag_path(ana, 96, (held[0], 4, 0), falloff=4).positions[:, 0]
    assert path[95, 1] == pytest.approx(4, abs=1e-3)
    assert np.abs(path[:, 2] - path[:, 1] / 4).max() < 0.05


@pytest.mark.slow
def test_events_cues_and_thoughts_keep_their_place_on_a_retimed_path(scene):
    hall()
    api.tag(sets.box("Jukebox", (1.5, 1.5, 0), (2.3, 2.2, 1.5)), loudness=60)
    ana = walker("Ana", (-8, 0), (-2, 0), (6, 0), senses=True)
    api.add_cue(ana, "WAVE", 3.0, 2.0)
    with api.start_run(12) as run:
        run.advance(5)
        run.guide(ana, "NOD")
        run.guide(ana, "HAND_BACK")
    before, thought = run.take, api.mind_at(ana, 4.0)
    after = api.retime_path(ana, 97, 121, ripple=True)

    def place(take, time):
        return take.tracks.sample(take.tracks.root[:, 0], np.array([time]))[0]

    assert np.allclose(after.positions[120], before.positions[96], atol=1e-3)
    assert arrivals(after, "Ana")["Ana 2"] == pytest.approx(arrivals(before, "Ana")["Ana 2"] + 1)
    for old, new in zip(events_of(before, "Ana"), events_of(after, "Ana"), strict=True):
        assert old[1:] == new[1:]
        assert np.allclose(place(before, old.time), place(after, new.time), atol=0.01)
    assert cues_of(after)[0].cue.start == pytest.approx(cues_of(before)[0].cue.start + 1)
    assert ana.ivihumans_bake.cues[0].frame == pytest.approx(97, abs=0.01)
    assert repr(api.mind_at(ana, 5.0)[1:]) == repr(thought[1:])


def test_lost_time_is_made_up_within_the_falloff(scene):
    hall()
    ana = walker("Ana", (-8, 0), (8, 0))
    before = api.simulate(12)
    with pytest.raises(api.AuthoringError, match="cannot be made up"):
        api.retime_path(ana, 120, 200, falloff=2)
    with pytest.raises(api.AuthoringError, match="outside the take"):
        api.retime_path(ana, 120, 2000)
    after = api.retime_path(ana, 121, 109, falloff=3)
    assert np.allclose(after.positions[108], before.positions[120], atol=1e-3)
    assert np.allclose(after.positions[193:], before.positions[193:], atol=1e-5)
    assert np.abs(np.diff(speeds_of(after, "Ana")[24:240])).max() * 24 < 1.5
