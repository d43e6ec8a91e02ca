"""The array routines under crowds, against slow and plain versions."""

import numpy as np
import pytest
import shapely
from ivihumans.ivihumans_addon.core.cast.look import Body
from ivihumans.ivihumans_addon.core.cast.variety import draw_look, natural_heights
from ivihumans.ivihumans_addon.core.crowds.areas import Band, Bands
from ivihumans.ivihumans_addon.core.crowds.groups import deal
from ivihumans.ivihumans_addon.core.crowds.sites import STOREY, close_pairs
from ivihumans.ivihumans_addon.core.random_streams import Dice


@pytest.mark.parametrize("seed", range(5))
def test_close_pairs_are_those_of_brute_force(seed):
    random = np.random.default_rng(seed)
    points, others = (random.uniform(-4, 4, (count, 3)) for count in (150, 40 * seed))
    offsets = points[:, None] - others
    near = (np.linalg.norm(offsets[..., :2], axis=2) < 0.7) & (np.abs(offsets[..., 2]) < STOREY)
    found = sorted(zip(*close_pairs(points, others, 0.7), strict=True))
    assert found == list(map(tuple, np.argwhere(near)))


def test_the_picture_of_paint_covers_its_area():
    line = np.array([(0, 0, 0), (9, 0, 0), (9, 7, 0)], float)
    paint = Bands((Band.along(line, 1.5), Band.along(line[1:2], 2, erases=True)))
    middles, side = paint.tiles(200)
    shape = shapely.LineString(line).buffer(1.5) - shapely.Point(9, 0).buffer(2)
    assert len(middles) * side**2 == pytest.approx(shape.area, rel=0.02)


def test_a_deal_gives_each_entry_its_share_to_within_one():
    random = np.random.default_rng(0)
    for count in range(60):
        shares = random.random(4) * (1, 0, 1, 3)
        dealt = np.bincount(deal(count, shares, random), minlength=4)
        assert dealt.sum() == count and not dealt[1]
        assert np.abs(dealt - count * shares / shares.sum()).max() <= 1


def test_an_agents_throws_are_even_and_its_own():
    ids = 5 + (np.arange(1, 4001, dtype=np.int64) << 31)
    throws = Dice(ids, 0).throw(np.arange(4000), 2)
    assert np.histogram2d(*throws, 4, [(0, 1), (0, 1)])[0] == pytest.approx(250, abs=55)
    alone = Dice(ids[7:8], 0)
    assert [alone.throw(np.array([0]), 1).item() for _ in range(2)] == throws[:, 7].tolist()


def test_heights_in_bulk_suit_the_bodies_that_are_drawn_one_by_one():
    ids = list(range(1, 201))
    heights = natural_heights(ids, {"seed": 3})
    women = np.array([draw_look(id_, 1.7, {"seed": 3}).body == Body.FEMININE for id_ in ids])
    assert (heights[women].mean(), heights[~women].mean()) == pytest.approx((1.66, 1.79), abs=0.02)
