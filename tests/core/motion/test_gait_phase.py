"""The gait phase that a run records, and that edited and older takes are given."""

from dataclasses import replace

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core import take as takes
from ivihumans.ivihumans_addon.core.motion.gait_phase import with_phase
from paces import stepped, together, walk
from solids import Set
from walks import run, scenario_of


@pytest.fixture(scope="module")
def take():
    built = Set()
    built.floor((-8, -4), (8, 4))
    return run(scenario_of(built, [[(-3, 0), (2, 0)], [(3, 2), (0, 2)]]), 9)


def test_a_run_counts_strides_and_rests_on_a_beat(take):
    phase = take.tracks.phase
    assert (np.diff(phase, axis=0) >= 0).all() and 3.5 <= phase[-1, 0] - phase[0, 0] <= 5.5
    assert (phase[-12:] == phase[-1]).all() and not (phase[-1] % 0.5).any()


def test_counting_it_again_from_the_tracks_gives_the_same(take):
    blank = replace(take.tracks, phase=0 * take.tracks.phase)
    again = with_phase(blank, take.ids, take.heights).phase
    assert again == pytest.approx(take.tracks.phase, abs=0.03)


def test_a_take_of_format_1_gets_a_phase_that_feet_can_follow(take, monkeypatch):
    drifting = np.cumsum(np.full_like(take.tracks.phase, 2**-6), axis=0)
    with monkeypatch.context() as patch:
        patch.setattr(takes, "FORMAT_VERSION", 1)
        old = replace(take, tracks=replace(take.tracks, phase=drifting), records={}).to_bytes()
    assert takes.Take.from_bytes(old).tracks.phase == pytest.approx(take.tracks.phase, abs=0.03)


def test_a_nudge_takes_no_step_but_creeping_and_turning_do():
    ways = walk(6, [(1, 0), (1.2, 0.15), (1.4, 0)]), walk(6, 0.03), walk(6, turning=0.5)
    nudged, creeps, turns = 2 * np.ptp(stepped(together(*ways)).phase, axis=0)
    assert nudged == 0 and 1 <= creeps <= 3 and turns > 5
