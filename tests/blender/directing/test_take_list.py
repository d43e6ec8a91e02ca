import bpy
import numpy as np
import pytest
from ivihumans import api
from shoots import hall, reopen, walker


@pytest.fixture
def ana(scene):
    hall()
    return walker("Ana", (-5, 0), (5, 0))


@pytest.mark.slow
def test_kept_takes_outlast_runs_and_saving(ana, tmp_path):
    api.simulate(1)
    first = api.simulate(2)
    assert api.take_names() == ["Take 1"] and len(bpy.data.texts) == 1
    api.keep_take("Lent — été")
    ana.ivihumans.agent.speed = 2.0
    second = api.simulate(3)
    assert api.take_names() == ["Lent — été", "Take 2"]

    reopen(tmp_path)
    assert np.array_equal(api.stored_take().positions, second.positions)
    assert np.array_equal(api.switch_take("Lent — été").positions, first.positions)
    api.simulate(1)
    assert api.take_names() == ["Lent — été", "Take 2"], "only the take that is not kept goes"
    assert api.stored_take().seconds == 1
    api.remove_take("Lent — été")
    assert api.stored_take().seconds == 1 and len(bpy.data.texts) == 1
    api.remove_take("Take 2")
    assert api.stored_take() is None and not bpy.data.texts


def test_a_copy_is_edited_without_its_original(ana):
    original = api.simulate(6)
    bpy.ops.ivihumans.duplicate_take()
    edited = api.drag_path(ana, 60, (-2, 1, 0))
    api.simulate(1)
    assert api.take_names() == ["Take 1", "Take 2", "Take 3"], "an edit keeps its take"
    assert np.array_equal(api.switch_take("Take 1").positions, original.positions)
    assert np.array_equal(api.switch_take("Take 2").positions, edited.positions)


@pytest.mark.parametrize(
    "change",
    [
        lambda ana: api.drag_path(ana, 60, (-2, 1, 0)),
        lambda ana: api.retime_path(ana, 48, 60, ripple=True),
        lambda ana: api.simulate_from(24, 3),
    ],
)
def test_a_starred_take_stays_as_it_is(ana, scene, change):
    approved = api.simulate(6).to_bytes()
    api.keep_take("Approved")
    change(ana)
    changed = change(ana).to_bytes()
    assert api.take_names() == ["Approved", "Take 2"], "a second change needs no second copy"
    assert api.switch_take("Approved").to_bytes() == approved != changed
    assert api.switch_take("Take 2").to_bytes() == changed


def test_retiming_moves_a_gesture_in_that_take_alone(ana, tmp_path):
    api.add_cue(ana, "WAVE", 3.0)
    api.simulate(6)
    api.keep_take("Approved")
    api.retime_path(ana, 49, 73, ripple=True)
    api.simulate(6)
    reopen(tmp_path)
    (wave,) = bpy.data.objects["Ana"].ivihumans_bake.cues
    for name, frame in (("Approved", 73), ("Take 3", 97), ("Approved", 73), ("Take 2", 97)):
        api.switch_take(name)
        assert wave.frame == pytest.approx(frame, abs=0.01)
    api.remove_take("Take 3")
    api.remove_take("Take 2")
    assert wave.frame == pytest.approx(73)
    api.retime_path(bpy.data.objects["Ana"], 49, 73, ripple=True)
    wave.frame = 20
    api.switch_take("Approved")
    assert wave.frame == 20, "what is set by hand holds for all takes"


def test_a_copied_scene_has_its_own_takes(ana, scene):
    api.simulate(2)
    copy = scene.copy()
    api.simulate(1)
    with bpy.context.temp_override(scene=copy):
        assert api.stored_take().seconds == 2


def test_names_stay_apart_and_mistakes_are_named(ana, scene):
    with pytest.raises(api.AuthoringError, match="no take"):
        api.keep_take()
    api.simulate(1)
    api.keep_take("Good")
    api.simulate(1)
    with pytest.raises(api.AuthoringError, match="'Good' already"):
        api.keep_take("Good")
    with pytest.raises(api.AuthoringError, match="Good, Take 2"):
        api.switch_take("Bad")
    scene.ivihumans.takes[1].title = "Good"
    assert api.take_names() == ["Good", "Good.001"] and scene.ivihumans.takes[1].keep
