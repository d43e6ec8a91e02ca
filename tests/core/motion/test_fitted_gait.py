"""The generated gait against captured people and a clinical table, and what a style does to it."""

from dataclasses import replace

import gait_lab as lab
import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.motion.animate import animate
from ivihumans.ivihumans_addon.core.motion.cues import CARRYING, Cue
from ivihumans.ivihumans_addon.core.motion.performer import Performer
from ivihumans.ivihumans_addon.core.motion.pose import HANDS, LOWER_ARMS, UPPER_ARMS, Physique
from ivihumans.ivihumans_addon.core.motion.signals import spans
from ivihumans.ivihumans_addon.core.motion.skeleton import Proportions, skeleton_of
from ivihumans.ivihumans_addon.core.motion.style import Mood, style_of
from paces import PACE_SECONDS, PACES, walk

JOINTS = ("hip", "knee", "ankle")
BODIES = [lab.AVERAGE, Physique(skeleton_of(1.55, Proportions(legs=0.92, hips=1.2)))]


def stride(speed=1.3, physique=lab.AVERAGE, style=None):
    return lab.stride_of(lab.walked([speed], physique, style, 3.2)[0])


def beside(band, people):
    mean = lab.mean_of(list(lab.people_at(band, people).values()))
    return stride(mean.speed), mean


@pytest.mark.slow
@pytest.mark.parametrize("band", lab.BANDS)
def test_legs_and_hips_move_as_captured_people_do(test_data, band):
    ours, mean = beside(band, lab.FITTED | lab.HELD_OUT)
    assert max(lab.shape_error(ours, mean, joint) for joint in JOINTS) < 6
    assert ours.rise == pytest.approx(mean.rise, abs=1)


@pytest.mark.slow
def test_so_they_do_against_three_who_were_not_fitted(test_data):
    ours, mean = beside(lab.BANDS[1], lab.HELD_OUT)
    assert max(lab.shape_error(ours, mean, joint) for joint in JOINTS) < 6
    assert ours.rise == pytest.approx(mean.rise, abs=1)
    for curve in ("shoulder", "elbow", "pelvis turn", "chest turn", "sway"):
        assert np.corrcoef(ours.curves[curve], mean.curves[curve])[0, 1] > 0.75, curve
        assert 0.5 < np.ptp(ours.curves[curve]) / np.ptp(mean.curves[curve]) < 2, curve


@pytest.mark.parametrize("speed", [0.86, 1.27, 1.66])
def test_the_levels_are_a_clinics(speed):
    assert max(abs(lab.level_error(stride(speed), joint)) for joint in JOINTS) < 6
    for body in BODIES:
        late = lab.late_knee(stride(speed, body).curves["knee"])
        assert late == pytest.approx(lab.late_knee(lab.clinical("knee", speed)), abs=5)


@pytest.mark.parametrize("speed", [0.7, 1.3, 1.7])
def test_a_walkers_hips_rise_without_a_jolt(speed):
    for body in BODIES:
        heights = lab.walked([speed], body)[0].poses.shift[:, 2]
        assert np.abs(np.diff(heights, 2)).max() * 48**2 < 9.81


def test_the_chest_turns_against_the_hips_and_the_hand_trails_the_arm():
    (motion,) = lab.walked([1.4])
    curves = lab.stride_of(motion).curves
    assert np.corrcoef(curves["chest turn"], curves["pelvis turn"])[0, 1] < -0.6
    angles = motion.poses.angles[..., 0]
    swinging = np.gradient(angles[UPPER_ARMS[0]] + angles[LOWER_ARMS[0]])
    assert np.corrcoef(swinging, angles[HANDS[0]])[0, 1] < -0.7 and np.ptp(angles[HANDS[0]]) > 0.1


@pytest.mark.parametrize("pace", ["start and stop", "turn on the spot", "sidestep", "backing off"])
def test_the_weight_leaves_a_foot_before_it_lifts(pace):
    tracks = walk(PACE_SECONDS, **PACES[pace])
    motion = animate(tracks, {0: Performer(7, lab.AVERAGE)}, 48 * PACE_SECONDS, 48)[0]
    lift, side = min((spans(motion.aloft[side] > 0)[0, 0], side) for side in range(2))
    away = (motion.poses.shift[:, 0] - motion.poses.shift[0, 0]) * (2 * side - 1)
    assert away[lift] > 0.02 and away[lift : lift + 16].max() > 0.045


def test_age_build_and_a_backpack_show():
    usual, old, heavy, laden = (
        stride(1.1, style=style_of(3, **traits))
        for traits in ({}, {"age": 85}, {"build": 1}, {"load": 10})
    )

    def more(other, curve, measure=np.mean):
        return measure(other.curves[curve]) - measure(usual.curves[curve])

    assert old.seconds < 0.9 * usual.seconds and more(old, "trunk lean") > 8
    assert more(old, "knee", lab.late_knee) > 8 and more(old, "shoulder", np.ptp) < -5
    assert more(heavy, "foot out") > 1 and more(heavy, "sway", np.ptp) > 1
    assert more(laden, "trunk lean") > 5 and more(laden, "chest turn", np.ptp) < -1


def test_no_two_moods_walk_alike():
    moods = [mood for mood in Mood if mood != Mood.MIXED]
    strides = [stride(style=style_of(3, mood=mood)).curves for mood in moods]
    shown = np.array([[each[n] for n in ("trunk lean", "shoulder", "elbow")] for each in strides])
    apart = np.abs(shown[:, None] - shown).max(axis=(2, 3))
    assert apart[np.triu_indices(len(moods), 1)].min() > 4
    assert replace(style_of(3, mood=Mood.SAD, strength=0), mood=0, mood_strength=1) == style_of(3)
    assert {style_of(who, mood=Mood.MIXED).mood for who in range(300)} == set(moods)


def test_a_load_in_one_hand_is_leant_against_while_it_is_held():
    def trunk(mass):
        case = Cue(CARRYING, 1.0, 5.0, side=0, weight=0.0, mass=mass)
        motion = animate(walk(9, 1.3), {0: Performer(7, lab.AVERAGE, cues=(case,))}, 216, 24)[0]
        points = lab.recorded(motion).points
        lean = (points["shoulder"] - points["hip"]).mean(axis=0)[:, 1]
        return lean, np.ptp(motion.poses.angles[UPPER_ARMS[0], 72:120, 0])

    (free, swing), (laden, laden_swing) = trunk(0), trunk(12)
    assert (laden - free)[72:120].max() < -0.015 and laden_swing < 0.4 * swing
    assert np.abs(laden - free)[170:].max() < 1e-6
