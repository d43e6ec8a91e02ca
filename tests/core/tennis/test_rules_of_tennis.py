"""Scoring and judging, against cases worked from the rules of tennis."""

from functools import reduce

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.tennis.flight import Impact
from ivihumans.ivihumans_addon.core.tennis.judging import BallInPlay, Call, Standing, Verdict
from ivihumans.ivihumans_addon.core.tennis.scoring import Rules, Score

A, B = "0000", "1111"  # love games
SIX_ALL = (A + B) * 6


def after(points, **rules):
    return reduce(Score.after_point, map(int, points), Score(Rules(**rules)))


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ("1", "Love fifteen."),
        ("0101", "Thirty all."),
        ("0001", "Forty fifteen."),
        ("000111", "Deuce."),
        ("0001111", "Advantage Ben."),
        ("00011110", "Deuce."),
        ("0001111000", "Game, Ana. Ana leads 1 to love. Ben to serve."),
        (A + "0", "Love fifteen."),
        (A + B, "Game, Ben. 1 all. Ana to serve."),
        (A * 6, "Game and set, Ana. Ana to serve."),
        ((A + B) * 5 + A, "Game, Ana. Ana leads 6 to 5. Ben to serve."),
        (SIX_ALL, "Game, Ben. 6 all. Tie-break. Ana to serve."),
        (SIX_ALL + "01" * 6 + "1", "Ben leads 7 to 6."),
        (SIX_ALL + "01" * 6 + "11", "Game and set, Ben. Ben to serve."),
        (A * 6 + B * 6 + A * 6, "Game, set and match, Ana."),
    ],
)
def test_the_score_is_called(points, words):
    assert after(points).words(("Ana", "Ben"), int(points[-1])) == words


def test_service_and_ends_go_round():
    games = [after((A + B) * (n // 2) + A * (n % 2)).service() for n in range(5)]
    assert [each.server for each in games] == [0, 1, 0, 1, 0]
    assert [each.end_of(0) for each in games] == [-1, 1, 1, -1, -1]
    assert after(A, change_ends=False).service().end_of(0) == -1
    points = [after(SIX_ALL + ("01" * 4)[:n]).service() for n in range(8)]
    assert [each.server for each in points] == [0, 1, 1, 0, 0, 1, 1, 0]
    assert [each.side for each in points] == [1, -1] * 4
    assert [each.end_of(0) for each in points] == [-1] * 6 + [1] * 2
    assert [after("0001111").shown_points(player) for player in (0, 1)] == ["40", "AD"]


HIT, NET, FENCE, GOOD = Impact.RACKET, Impact.NET, Impact.FENCE, (5, 2)


@pytest.mark.parametrize(
    ("impacts", "second", "call"),
    [
        ([HIT, GOOD, (12, 3)], False, (Verdict.NOT_RETURNED, 0)),
        ([HIT, (6.41, 4.12), FENCE], False, (Verdict.NOT_RETURNED, 0)),
        ([HIT, (6.45, 2)], False, (Verdict.FAULT, -1)),
        ([HIT, (5, -0.1)], True, (Verdict.FAULT, 1)),
        ([(-12, -1)], False, (Verdict.FAULT, -1)),
        ([HIT, NET, GOOD], True, (Verdict.LET, -1)),
        ([HIT, NET, (-0.5, 0)], False, (Verdict.FAULT, -1)),
        ([HIT, HIT], False, (Verdict.VOLLEYED_SERVE, 0)),
        ([HIT, GOOD, HIT, (-11.95, 0)], False, (Verdict.OUT, 0)),
        ([HIT, GOOD, HIT, (-9, 4.5)], False, (Verdict.OUT, 0)),
        ([HIT, GOOD, HIT, NET, (0.4, 0)], False, (Verdict.NET, 0)),
        ([HIT, GOOD, HIT, NET, (-1, 0), (-2, 0)], False, (Verdict.NOT_RETURNED, 1)),
        ([HIT, GOOD, HIT, HIT, FENCE], False, (Verdict.OUT, 1)),
        ([HIT, None], False, (Verdict.UNSIGHTED, -1)),
    ],
)
def test_a_ball_is_judged(impacts, second, call):
    play = BallInPlay(Score().service(second))
    calls = [
        play.note(each, None)
        if isinstance(each, Impact)
        else play.note(Impact.GROUND, each and np.array(each))
        for each in impacts
    ]
    assert calls == [None] * (len(impacts) - 1) + [call]


def test_a_let_keeps_the_second_serve_and_a_replayed_point_does_not():
    faulted = Standing(Score()).after(Call(Verdict.FAULT))
    assert faulted.service.second and faulted.after(Call(Verdict.LET)).service.second
    assert not faulted.after(Call(Verdict.UNSIGHTED)).service.second
