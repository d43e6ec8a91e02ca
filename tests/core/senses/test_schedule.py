import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.perception.ray_budget import paced_share
from ivihumans.ivihumans_addon.core.perception.schedule import (
    Schedule,
    even_schedule,
    view_directions,
)
from scipy.spatial import cKDTree

VIEW = np.radians([120, 90])
TABLE_1 = [
    [(0.4, 0.4), (0.6, 0.6)],
    [(0.4, 0.6), (0.6, 0.4)],
    [(0.41, 0.41), (0.61, 0.61)],
    [(0.41, 0.61), (0.61, 0.41)],
    [(0.38, 0.42), (0.58, 0.62)],
    [(0.38, 0.62), (0.58, 0.42)],
]


def test_table_1_of_the_paper_and_its_repetition():
    schedule = Schedule(np.array(TABLE_1[:2]), np.array([(0, 0), (0.01, 0.01), (-0.02, 0.02)]))
    assert np.allclose([schedule.points(frame) for frame in range(1, 19)], TABLE_1 * 3)


def swept(schedule, first, frames):
    return np.concatenate([schedule.points(first + frame) for frame in range(frames)])


@pytest.mark.parametrize("rays", [30, 47, 50])
def test_the_default_covers_the_view_evenly(rays):
    schedule = even_schedule(rays, *VIEW)
    area = np.array([VIEW[0], 2 * np.sin(VIEW[1] / 2)])
    points, spacing = swept(schedule, 1, 12) * area, np.sqrt(area.prod() / (12 * rays))
    assert cKDTree(points).query(points, 2)[0][:, 1].min() > 0.9 * spacing
    assert len(np.unique(swept(schedule, 1, 48 * 30).round(9), axis=0)) > 0.98 * 48 * 30 * rays
    for frame in range(1, 13):
        assert np.histogram2d(*schedule.points(frame).T, bins=2, range=[(0, 1)] * 2)[0].min() > 3


def test_directions_fill_the_view_and_no_more():
    forward, left, up = view_directions(swept(even_schedule(50, *VIEW), 1, 480), *VIEW).T
    assert np.allclose(forward**2 + left**2 + up**2, 1)
    for angles, half in ((np.arctan2(left, forward), 60), (np.arcsin(up), 45)):
        assert half - 1 < -np.degrees(angles.min()) <= half
        assert half - 1 < np.degrees(angles.max()) <= half


@pytest.mark.parametrize("first", [1, 700, 5000])
def test_any_minute_of_shifts_leaves_no_gap_for_3_cm_at_4_m(first):
    schedule = even_schedule(50, *VIEW)
    metres = 4 * np.array([VIEW[0], 2 * np.sin(VIEW[1] / 2)])
    places = np.random.default_rng(0).uniform(0.01, 0.99, (4000, 2)) * metres

    def gaps(schedule):
        return cKDTree(swept(schedule, first, 60 * 24) * metres).query(places, p=np.inf)[0]

    assert gaps(schedule).max() < 0.015
    assert np.mean(gaps(Schedule(schedule.matrix, schedule.displacements)) > 0.015) > 0.9


def test_the_live_budget_settles_at_the_frame_rate_and_recovers():
    share = 1.0
    for _ in range(60):
        share = paced_share(share, 0.01 + 0.2 * share, 24)
    assert 0.75 / 24 < 0.01 + 0.2 * share <= 1 / 24
    for _ in range(60):
        share = paced_share(share, 0.01, 24)
    assert share == 1
