from dataclasses import astuple, replace

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.cast.look import (
    Beard,
    Body,
    Bottom,
    Hair,
    Kind,
    Region,
    Shoes,
    Top,
)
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


def test_generated_people_are_drawn_as_the_first_release_drew_them():
    styles = ("hair", "beard", "glasses", "top", "bottom", "shoes", "carries")
    table = np.array(
        [
            [
                *(look.height, look.age, look.body, look.build, *astuple(look.proportions)),
                *(*look.features, *(getattr(look, each) for each in styles)),
                *np.ravel(look.colours)[: 18 * 3],
            ]
            for look in CROWD
        ]
    )
    # That release's own code gave this sum.
    assert table.ravel() @ np.sin(np.arange(table.size)) == pytest.approx(-290.475549209, abs=1e-6)


def people(count=150, height=None, **chosen):
    return [draw_look(n << 31, height, {"kind": Kind.REALISTIC, **chosen}) for n in range(count)]


def test_a_person_is_much_the_same_in_either_kind():
    pairs = list(zip(CROWD, people(), strict=False))
    assert all((a.height, a.age, a.body) == (b.height, b.age, b.body) for a, b in pairs)
    assert np.corrcoef([(a.tone, b.tone) for a, b in pairs], rowvar=False)[0, 1] > 0.8


def test_realistic_people_have_every_tone_and_build():
    tones, builds = np.transpose([(look.tone, look.build) for look in people()])
    assert np.histogram(tones, 5, (0, 1))[0].min() >= 5
    assert builds.min() < -0.6 and builds.max() > 1 and abs(np.median(builds)) < 0.15


@pytest.mark.parametrize("kind", Kind)
def test_a_region_sets_the_mix(kind):
    def means(region):
        looks = people(50, kind=kind, region=region)
        return np.mean([(*each.ancestry, each.colours[Paint.SKIN][1]) for each in looks], axis=0)

    found = np.array([means(r) for r in (Region.AFRICA, Region.EAST_ASIA, Region.EUROPE)])
    assert np.diag(found).min() > 0.75
    assert found[0, 3] < 0.5 * found[2, 3]


@pytest.mark.parametrize(
    ("chosen", "young", "old"),
    [({"children": 0.3, "seniors": 0.5}, 0.3, 0.5), ({"children": 1, "seniors": 1}, 0.5, 0.5)],
)
def test_the_shares_of_ages_are_those_that_were_set(chosen, young, old):
    looks = people(**chosen, women=0.8)
    ages, heights = np.transpose([(look.age, look.height) for look in looks])
    assert (np.mean(ages < 18), np.mean(ages >= 65)) == pytest.approx((young, old), abs=0.09)
    assert np.mean([look.body == Body.FEMININE for look in looks]) == pytest.approx(0.8, abs=0.09)
    assert ages.min() < 7 and ages.max() > 84 and heights[ages < 9].max() < 1.5


def test_no_child_is_stretched_to_a_height_that_was_set():
    assert min(look.age for look in people(50, 1.85, children=1)) > 13
