"""What people wear by occasion, season and age, and how much they differ."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.cast.look import (
    Body,
    Bottom,
    Kind,
    Occasion,
    Season,
    Shoes,
    Top,
)
from ivihumans.ivihumans_addon.core.cast.makehuman.clothing import fabrics, styles
from ivihumans.ivihumans_addon.core.cast.palettes import Paint
from ivihumans.ivihumans_addon.core.cast.variety import draw_look


def people(count=60, **chosen):
    return [draw_look(n, None, {"kind": Kind.REALISTIC, **chosen}) for n in range(count)]


def lab(colour):
    """CIE L*a*b* of a linear sRGB colour."""
    xyz = np.array([(0.434, 0.376, 0.19), (0.213, 0.715, 0.072), (0.018, 0.109, 0.873)]) @ colour
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("kind", Kind)
def test_an_office_wears_no_shorts_or_trainers_and_sport_nothing_else(kind):
    office = people(kind=kind, occasion=Occasion.OFFICE, season=Season.SUMMER, age=35)
    assert not {Top.HOODIE, Top.T_SHIRT, Top.COAT} & {look.top for look in office}
    assert all(look.bottom != Bottom.SHORTS and look.shoes == Shoes.SMART for look in office)
    sport = people(kind=kind, occasion=Occasion.SPORT)
    assert {look.shoes for look in sport} == {Shoes.TRAINERS}
    assert {look.bottom for look in sport} == {Bottom.SHORTS, Bottom.TROUSERS}


def test_in_winter_no_arms_or_legs_are_bare():
    winter = people(120, season=Season.WINTER)
    assert Counter(look.top for look in winter).most_common(1)[0][0] == Top.COAT
    for look in winter:
        legs = styles.bottom_style(look)
        assert styles.top_style(look).sleeve > 0.9 and (legs.length == 2 or legs.tights)


def test_children_wear_no_suits_and_men_no_skirts_unless_the_author_says_so():
    assert Top.SUIT not in {look.top for look in people(age=9, occasion=Occasion.OFFICE)}
    assert Bottom.SKIRT not in {look.bottom for look in people(body=Body.MASCULINE)}
    chosen = {"top": Top.SUIT, "bottom": Bottom.SHORTS, "top_colour": (1.0, 0.0, 0.5)}
    for look in people(10, age=9, season=Season.WINTER, **chosen):
        assert (look.top, look.bottom, look.colours[Paint.TOP]) == tuple(chosen.values())


def test_colours_are_muted_and_never_those_of_the_skin():
    crowd = people(120, age=40)
    tops, skins = (
        np.array([lab(look.colours[paint]) for look in crowd]) for paint in (Paint.TOP, Paint.SKIN)
    )
    assert np.median(np.hypot(tops[:, 1], tops[:, 2])) < 15
    assert np.linalg.norm(tops - skins, axis=1).min() > 6


@pytest.mark.slow
@pytest.mark.parametrize("chosen", [{}, {"occasion": Occasion.OFFICE}, {"season": Season.WINTER}])
def test_no_two_of_200_look_alike(chosen):
    """Alike: the same sex, hair, glasses, bag and cut, within 5 cm, 10 years and 10 in L*a*b*."""
    groups = {}
    for look in people(200, **chosen):
        top = styles.top_style(look)
        cut = look.top, top.stock, top.extras, top.sleeve, styles.bottom_style(look).stock
        pattern = fabrics.top_cloth(look, top.stuff).pattern
        seen = [Paint.TOP, Paint.BOTTOM, Paint.SKIN, Paint.HAIR]
        seen += [Paint.INNER] * bool({"tie", "shirt", "tee", "collar"} & set(top.extras))
        seen += [Paint.ACCENT] * bool({"tie", "scarf"} & set(top.extras))
        colours = [lab(look.colours[paint]) for paint in seen]
        colours += [(200 * look.height, 0, 0), (look.age, 0, 0)]
        groups.setdefault(
            (look.body, look.hair, look.beard, look.glasses, look.carries, cut, pattern), []
        ).append(np.array(colours))
    apart = [
        np.linalg.norm(one - other, axis=1).max()
        for group in groups.values()
        for one, other in combinations(group, 2)
    ]
    assert min(apart, default=99) > 10
