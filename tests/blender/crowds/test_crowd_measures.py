"""The density map and the exported trajectories."""

import bpy
import numpy as np
import pytest
from crowd_scenes import ground
from ivihumans import api


@pytest.fixture
def passage(scene):
    scene.render.fps, scene.render.fps_base = 30, 1.001
    scene.unit_settings.scale_length = 0.5
    ground(32, 12)
    api.add_key_location("Out", (14, 0, 0), 1, exit=True)
    api.add_agent("framerate 9 in cm", (-4, 0, 0), speed=1.1, route=["Out"], senses=False)
    api.add_entrance("In", (-12, 0, 0), 60, 6, route=["Out"], senses=False)
    return api.simulate(seconds=12)


def test_trajectories_hold_each_present_agent_at_each_frame_in_metres(passage, tmp_path):
    path = tmp_path / "prise à 1.txt"
    assert bpy.ops.ivihumans.export_trajectories(filepath=str(path)) == {"FINISHED"}
    rows, read = np.loadtxt(path), np.full_like(passage.positions, np.nan)
    read[rows[:, 1].astype(int), rows[:, 0].astype(int) - 1] = rows[:, 2:]
    np.testing.assert_allclose(read, passage.positions / 2, atol=1e-4)
    assert np.isnan(read).any() and api.export_trajectories(path) == len(rows)
    with pytest.raises(api.AuthoringError, match="Cannot write"):
        api.export_trajectories(tmp_path / "missing" / "take.txt")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.slow
def test_pedpy_opens_them_and_finds_the_same_speed_and_density(passage, tmp_path):
    pedpy = pytest.importorskip("pedpy")
    api.export_trajectories(path := tmp_path / "take.txt")
    data = pedpy.load_trajectory(trajectory_file=path)
    assert data.frame_rate == pytest.approx(29.97, abs=1e-3) and data.number_pedestrians == 7
    speeds = pedpy.compute_individual_speed(traj_data=data, frame_step=5)
    first = speeds[speeds.id == passage.names.index("framerate 9 in cm") + 1]
    assert first.speed.median() == pytest.approx(1.1, abs=0.03)
    area = pedpy.MeasurementArea([(-3, -4), (3, -4), (3, 4), (-3, 4)])
    theirs = pedpy.compute_classic_density(traj_data=data, measurement_area=area).density.mean()
    found = api.density_map()
    inside = np.abs(found.centres[:, 0]) < 6
    assert found.density[inside].sum() * found.cell**2 / 48 == pytest.approx(theirs, rel=0.06)


def test_the_peak_is_no_less_than_any_moment_and_a_moment_counts_everybody(passage):
    now, mean, peak = (api.density_map(measure, frame=181) for measure in ("NOW", "MEAN", "PEAK"))
    present = np.isfinite(passage.positions[180, :, 0]).sum()
    assert now.density.sum() * now.cell**2 == pytest.approx(present, rel=0.01)
    assert peak.density.max() >= 0.95 * now.density.max() > 1.5 * mean.density.max()


def test_each_storey_has_its_own_density(scene):
    grid = [(x, y) for x in np.arange(-4, 4.1, 0.5) for y in np.arange(-4, 4.1, 0.5)]
    for z, points in ((0, grid), (3.4, [(x, y) for x, y in grid if x % 1 == y % 1 == 0])):
        ground(10, 10, z=z)
        api.add_crowd(f"At {z}", [(x, y, z) for x, y in points], senses=False)
    with pytest.raises(api.AuthoringError, match="Simulate first"):
        api.density_map()
    api.simulate(seconds=0.1)
    found = api.density_map()
    for z, wanted in ((0, 4), (3.4, 1)):
        middle = np.linalg.norm(found.centres - (0, 0, z), axis=1) < 1.5
        assert found.density[middle] == pytest.approx(wanted, rel=0.05)
        assert found.centres[middle, 2] == pytest.approx(z, abs=0.01)
