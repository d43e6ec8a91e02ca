from dataclasses import replace

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.cast.look import Beard, Body, Bottom, Hair, Shoes, Top
from ivihumans.ivihumans_addon.core.cast.palettes import Paint
from ivihumans.ivihumans_addon.core.cast.variety import draw_look, natural_height

CROWD = [draw_look(number << 31) for number in range(300)]


def test_a_look_follows_from_the_id_and_the_seed():
    assert draw_look(7) == draw_look(7, None, {"seed": 0})
    assert draw_look(7) != draw_look(7, None, {"seed": 1})
    assert draw_look(7).height == natural_height(7)


def test_a_crowd_has_every_style_and_hardly_two_alike():
    for trait, kinds in {"hair": Hair, "top": Top, "bottom": Bottom, "shoes": Shoes}.items():
        assert {getattr(look, trait) for look in CROWD} == set(kinds)
    assert len({(look.hair, look.top, look.colours) for look in CROWD}) > 295


@pytest.mark.parametrize(("body", "mean"), [(Body.FEMININE, 1.66), (Body.MASCULINE, 1.79)])
def test_heights_suit_the_body(body, mean):
    heights = [look.height for look in CROWD if look.body == body]
    assert np.mean(heights) == pytest.approx(mean, abs=0.02)
    assert 0.04 < np.std(heights) < 0.08


def test_setting_one_trait_leaves_the_others():
    for number in range(20):
        before = draw_look(number)
        assert draw_look(number, None, {"hair": Hair.BUN}) == replace(before, hair=Hair.BUN)
    red = draw_look(3, None, {"top_colour": (1.0, 0.0, 0.0)})
    assert red.colours[Paint.TOP] == (1, 0, 0)


def test_what_is_set_guides_what_is_drawn():
    for number in range(20):
        assert draw_look(number, None, {"top": Top.DRESS}).body == Body.FEMININE
        assert draw_look(number, None, {"beard": Beard.FULL}).body == Body.MASCULINE
        assert draw_look(number, None, {"bottom": Bottom.JEANS}).bottom == Bottom.JEANS
        assert 1.1 < natural_height(number, {"age": 8}) < 1.45
        child = draw_look(number, 1.15)
        assert child.age < 8
        assert child.beard == Beard.NONE
        assert child.proportions.head > 1.2
