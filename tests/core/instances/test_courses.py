from itertools import pairwise

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.cast.variety import natural_height
from ivihumans.ivihumans_addon.core.cast.wardrobe import outfits_of
from ivihumans.ivihumans_addon.core.geometry import wrapped
from ivihumans.ivihumans_addon.core.motion.cues import SITTING, SPEECH, Cue
from ivihumans.ivihumans_addon.core.motion.instances.courses import (
    INTERVAL,
    MARGIN,
    UNITS,
    courses_of,
    range_of,
)
from ivihumans.ivihumans_addon.core.motion.instances.strides import Walkers
from ivihumans.ivihumans_addon.core.motion.loops import PACES
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from paces import ramp_height, stepped, together, walk

STRIDES = np.sqrt(PACES) * 1.25


def course(tracks, seconds=6):
    walkers = Walkers(np.array([0]), np.ones(1), STRIDES[None], np.full(1, 1.75))
    return courses_of(stepped(tracks), seconds, walkers, [])


@pytest.mark.parametrize("speed", [0.6, 1.34, 3.4, -0.6])
def test_the_phase_counts_strides_along_the_way(speed):
    channels = course(walk(6, speed, heading=2.0)).channels
    stride = np.interp(channels["gait"][20] * UNITS["gait"], range(len(STRIDES)), STRIDES)
    assert stride == pytest.approx(1.25 * abs(speed) ** 0.5, rel=0.07)
    strides = channels["phase"][MARGIN + 36] - channels["phase"][MARGIN]
    assert strides * stride == pytest.approx(6 * speed, rel=0.015)


def test_people_are_out_of_step_and_stop_with_their_feet_together():
    stopping = walk(6, [(2, 1.3), (3, 0)])
    tracks = stepped(together(stopping, *[walk(6, 1.3)] * 99), list(range(100)))
    walkers = Walkers(np.arange(100), np.ones(100), np.tile(STRIDES, (100, 1)), np.full(100, 1.75))
    phase = courses_of(tracks, 6, walkers, []).channels["phase"].reshape(100, -1)
    assert 2 * phase[0, -1] == pytest.approx(round(2 * phase[0, -1]), abs=1e-4)
    assert np.abs(np.exp(4j * np.pi * phase[1:]).mean(axis=0)).max() < 0.6
    alone = courses_of(tracks, 6, walkers.rows(slice(50, 51)), []).channels["phase"]
    assert alone == pytest.approx(phase[50], abs=1e-4)
    recorded = tracks.phase[::4, 1:].T
    assert np.abs(wrapped(2 * np.pi * (phase[1:, MARGIN:-MARGIN] - recorded))).max() < 0.15


def test_legs_follow_the_way_while_the_chest_keeps_the_heading():
    channels = course(walk(6, 0.8, sideways=0.8)).channels
    assert channels["yaw"][15] - np.pi / 2 == pytest.approx(np.pi / 4, abs=0.01)
    assert -0.8 < channels["twist"][15] * UNITS["twist"] < -0.6


def test_a_rider_stands_and_someone_turning_on_the_spot_steps():
    riding = walk(6, 0.7)
    riding.posture[:] = Posture.RIDING
    assert "gait" not in course(riding).channels
    assert np.ptp(course(walk(6, turning=1.0)).channels["phase"]) > 3


def test_the_slope_is_the_grounds():
    channels = course(walk(6, 0.6, height=ramp_height)).channels
    assert channels["slope"][20] * UNITS["slope"] == pytest.approx(0.25, abs=0.011)


def test_only_the_time_in_the_scene_is_stored():
    tracks = walk(60, 1.0)
    tracks.posture[: 20 * 24] = tracks.posture[25 * 24 :] = Posture.ABSENT
    first, samples, channels = course(tracks, 60)
    assert first[0] * INTERVAL == pytest.approx(20)
    assert samples[0] == len(channels["position"]) == 5 / INTERVAL + 2 * MARGIN
    assert np.diff(channels["position"][:, 0]) == pytest.approx(INTERVAL, abs=0.01)


def test_loops_hold_only_what_the_crowd_does():
    tracks, sizes = together(walk(2, 1.0), walk(2, 3.0)), np.ones(1)
    assert range_of(tracks, np.array([0]), sizes, [])[:3] == (4, False, None)
    cues = [(1, Cue(SPEECH, 0, 1)), (1, Cue(SITTING, 0, 1, np.array([[0, 0, 0.6]])))]
    assert range_of(tracks, np.array([1]), sizes, cues)[:3] == (8, True, 0.6)


@pytest.mark.slow
def test_looks_fit_their_wearers_and_depend_on_nobody_else():
    ids = 12345 + (np.arange(1, 1001, dtype=np.int64) << 31)
    heights = np.array([natural_height(int(id_)) for id_ in ids])
    heights[::10] = np.linspace(0.9, 1.35, 100)
    outfits = outfits_of(ids, heights, {}, 32)
    assert outfits[500:] == outfits_of(ids[500:], heights[500:], {}, 32)
    assert np.abs(np.log(heights / [outfit.height for outfit in outfits])).max() < 0.1
    adults = {outfit for outfit, height in zip(outfits, heights, strict=True) if height > 1.5}
    assert len(adults) == 32
    assert all(outfit.look({}).age < 14 for outfit in outfits[::10])
    twins = sum(one == other for one, other in pairwise(outfits))
    assert twins < 1000 / 32
