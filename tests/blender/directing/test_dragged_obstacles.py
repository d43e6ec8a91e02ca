import bpy
import numpy as np
import pytest
import sets
from ivihumans import api
from shoots import hall, path_of, played, reopen, walker


@pytest.fixture
def crate(scene):
    """It hangs from an empty, which is what gets dragged."""
    hall()
    walker("Ana", (-7, 0), (7, 0))
    crate = sets.box("Crate", (-0.5, -1, 0), (0.5, 1, 1))
    crate.parent = bpy.data.objects.new("Handle", None)
    scene.collection.objects.link(crate.parent)
    crate.parent.location.y = 4
    return crate


def drag_into_the_way(crate):
    with api.start_run(12) as run:
        run.advance(1)
        for _ in range(12):
            crate.parent.location.y -= 4 / 12
            crate.parent.rotation_euler.z += 0.01
            run.advance(2 / 24)
    return run.take


@pytest.mark.slow
def test_a_drag_is_recorded_put_back_and_baked(crate, scene, tmp_path):
    untouched = api.simulate(12)
    take = drag_into_the_way(crate)
    assert np.abs(path_of(take, "Ana")[:, 1]).max() > 1.2
    assert crate.parent.location.y == 4 and crate.parent.rotation_euler.z == 0

    crate.parent.name = "Renamed"
    crate = reopen(tmp_path).objects["Crate"]
    api.bake()
    y = played(crate, range(1, 100))[:, 1]
    assert np.allclose(y[:24], 4, atol=0.01) and np.allclose(y[47:], 0, atol=0.01)
    assert np.allclose(np.diff(y[25:46]), -4 / 24, atol=0.01), "evenly, between the mouse's moves"
    assert crate.parent.rotation_euler.z == pytest.approx(0.12, abs=0.002)

    again = api.simulate(12)
    assert np.array_equal(again.positions, untouched.positions), "a bake is not the author's set"
    assert played(crate, [99])[0, 1] == pytest.approx(0, abs=0.01), "and it still plays"
    api.bake()
    assert crate.parent.animation_data is None and crate.parent.location.y == 4


@pytest.mark.slow
def test_drags_before_the_frame_are_repeated(crate):
    drag_into_the_way(crate)
    api.keep_take("Dragged")
    take = api.simulate_from(60, 12)
    assert np.abs(path_of(take, "Ana")[:, 1]).max() > 1.2
    api.switch_take("Dragged")
    api.simulate_from(37, 12)
    assert crate.parent.location.y == 4
    api.bake()
    assert np.allclose(played(crate, [1, 100])[:, 1], (4, 2), atol=0.01)
    api.clear_bake()
    assert crate.parent.location.y == 4


@pytest.mark.slow
def test_a_dragged_object_that_is_deleted_is_named(crate):
    drag_into_the_way(crate)
    bpy.data.objects.remove(crate.parent)
    with pytest.warns(UserWarning, match="'Handle' was dragged"):
        api.bake()


@pytest.mark.slow
def test_a_carried_thing_is_where_the_author_left_it_in_the_next_run(scene):
    hall()
    ana = walker("Ana", (-3, 0), (3, 0), senses=True)
    walker("Bo", (0, 3), (0, -3), senses=True)
    parcel = sets.box("Parcel", (-0.3, 1, 0), (0.3, 1.6, 0.6))
    api.tag(parcel)
    api.add_cue(ana, "CARRY", 0, target=parcel)
    first = api.simulate(5)
    api.bake()
    carried = played(parcel, [70])
    second = api.simulate(5)
    assert np.array_equal(first.positions, second.positions) and first.events == second.events
    assert np.array_equal(parcel.matrix_world.translation, carried[0])
