"""The ball against closed forms and the rule book, and a watcher's belief against the ball."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.tennis import flight
from ivihumans.ivihumans_addon.core.tennis.flight import DRAG, GRAVITY, RADIUS, Impact
from ivihumans.ivihumans_addon.core.tennis.records import TABLES
from ivihumans.ivihumans_addon.core.tennis.sounds import rally_sounds
from ivihumans.ivihumans_addon.core.tennis.tactics import Shot, choose_shot, swing_for
from ivihumans.ivihumans_addon.core.tennis.tracking import Track, blurred

STEP = 1 / 24


def course(state, seconds, step=STEP):
    time = 0.0
    while time < seconds - 1e-9:
        state, gone, impact = flight.advance(state, min(step, seconds - time))
        time += gone
        yield state, impact


def impacts(state, seconds=3.0):
    return [(impact, after) for after, impact in course(state, seconds) if impact]


def test_a_fall_follows_the_closed_form_for_quadratic_drag():
    *_, (state, _) = course((5, 0, 100, 0, 0, 0), 3.0)
    fallen = np.log(np.cosh(3.0 * np.sqrt(GRAVITY * DRAG))) / DRAG
    assert 100 - state[2] == pytest.approx(fallen, abs=0.01) and fallen < 0.82 * GRAVITY * 4.5


def test_dropped_from_100_inches_it_rebounds_from_53_to_58():
    states = [state for state, _ in course((5, 0, 2.54 + RADIUS, 0, 0, 0), 1.6, 0.005)]
    top = max(state[2] for state in states[200:]) - RADIUS
    assert 53 < top / 0.0254 < 58


def test_the_net_stops_it_the_cord_lets_it_over_and_it_comes_to_rest():
    (net, _), (ground, where), *_ = impacts((-1, 0, 0.6, 20, 0, 0))
    assert (net, ground) == (Impact.NET, Impact.GROUND) and -1 < where[0] < 0
    (net, _), (_, where), *_ = impacts((-0.2, 0, 0.944, 20, 0, 0))
    assert net == Impact.NET and where[0] > 0
    assert impacts((-1, 0, 1.2, 20, 0, 0))[0][0] == Impact.GROUND
    assert impacts((17, 0, 1, 20, 0, 0))[0][0] == Impact.FENCE
    *_, (last, _) = course((-12, 1, 1, 20, 3, 5), 30)
    assert last[2] == RADIUS and np.linalg.norm(last[3:]) < 0.01


@pytest.mark.parametrize("seed", range(20))
def test_a_true_swing_lands_on_its_target_and_a_watcher_finds_the_bounce(seed):
    random = np.random.default_rng(seed)
    point = random.uniform((-14, -5, 0.4), (-6, 5, 1.7))
    arriving, target = random.uniform((-12, -2, -4), (-6, 2, 3)), random.uniform((6, -4), (11, 4))
    swing = swing_for(0.0, point, arriving, Shot(target))
    state = flight.state_of(point, flight.off_racket(arriving, swing.normal, swing.speed))
    track, eyes = Track(), np.array([0, 7.5, 2.7])
    for after, impact in course(state, 3.0):
        track.step()
        if impact:
            break
        track.see(blurred(np.array(after[:3]), eyes, random), eyes)
    assert impact == Impact.GROUND and np.hypot(*(after[:2] - target)) < 0.1
    assert 0 < np.linalg.norm(track.bounce_heard() - after[:3]) < 0.1


def test_each_impact_sounds_at_its_time():
    rows = np.zeros(3, TABLES["ball"])
    rows["time"], rows["impact"], rows["velocity"] = (1.02, 1.9, 9.0), (1, 2, 1), 10
    (frame, first), (later, _) = rally_sounds(rows, 24)
    loud = frame / 24 + np.flatnonzero(np.abs(first.samples[:, 0]) > 0.05) / first.rate
    assert (frame, later) == (24, 216) and np.abs(first.samples).max() <= 1
    assert [loud[0], loud[loud > 1.5][0]] == pytest.approx([1.02, 1.9], abs=0.002)


def test_whatever_a_remote_mind_may_ask_for_is_a_finite_swing():
    random = np.random.default_rng(0)
    for _ in range(100):
        point, target = random.uniform(-19, 19, 3) * (1, 1, 0.4), random.uniform(-19, 19, 2)
        point[0] *= random.integers(2)
        swing = swing_for(0.0, point, random.uniform(-100, 100, 3), Shot(target))
        assert np.isfinite([*swing.normal, swing.speed]).all()


@pytest.mark.parametrize(("seen_at", "to_the_left"), [(-3, 0.95), (3, 0.05), (None, 0.5)])
def test_shots_go_away_from_where_the_opponent_was_seen(seen_at, to_the_left):
    random, opponent = np.random.default_rng(0), seen_at and np.array([12.0, seen_at, 1.6])
    targets = np.array([choose_shot(-1, opponent, 3, random).target for _ in range(400)])
    assert (targets[:, 0] > 0).all()
    assert (targets[:, 1] > 0).mean() == pytest.approx(to_the_left, abs=0.07)


def test_a_bounce_just_after_the_net_is_placed_only_if_the_ball_is_in_sight():
    track, eyes = Track(), np.array([0, 7.5, 2.7])
    track.hear(Impact.NET)
    track.see(np.array([0.07, -3.4, 0.08]), eyes)
    track.step()
    assert track.bounce_heard()[:2] == pytest.approx((0.07, -3.4))
    for _ in range(4):
        track.step()
    assert track.bounce_heard() is None
