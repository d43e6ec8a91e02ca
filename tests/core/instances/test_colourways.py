"""An instance's tints give the colours that a person who is built in that colourway has."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.cast.colourways import dyeable, in_colourway, tints_in
from ivihumans.ivihumans_addon.core.cast.look import Detail, Kind, Occasion, Season, Top
from ivihumans.ivihumans_addon.core.cast.makehuman.assembly import build_person
from ivihumans.ivihumans_addon.core.cast.makehuman.library import Library
from ivihumans.ivihumans_addon.core.cast.palettes import Paint
from ivihumans.ivihumans_addon.core.cast.shading import TINTS
from ivihumans.ivihumans_addon.core.cast.variety import draw_look

REAL = {"kind": Kind.REALISTIC, "detail": Detail.FAR}


def colours_of_faces(piece, tints=None):
    def colours(shading):
        own, second = shading.colour, shading.second_colour if shading.pattern else (0, 0, 0)
        if not shading.tint:
            return own, second
        name, shade = shading.tint
        return tints[TINTS.index(name)] * shade, tints[2] if shading.pattern else second

    return np.array([colours(shading) for shading in piece.shadings])[piece.slots]


@pytest.mark.slow
def test_tints_stand_for_building_the_person_again(test_data):
    library = Library(sorted((test_data / "makehuman").glob("*/")))
    wanted = [{"top": Top.SUIT}, {"top": Top.DRESS}, {"top": Top.COAT, "season": Season.WINTER}]
    wanted += [{"occasion": Occasion.WORK}, *[{"top": Top.SHIRT, "occasion": Occasion.CASUAL}] * 2]
    patterns = 0
    for number, traits in enumerate(wanted):
        look = draw_look(number, None, REAL | traits)
        other = in_colourway(look, REAL | traits, 1)
        shared, own = (build_person(library, each).whole() for each in (look, other))
        assert other.colours != look.colours and np.array_equal(shared.points, own.points)
        tinted = colours_of_faces(dyeable(shared, look), tints_in(other))
        assert np.abs(tinted - colours_of_faces(own)).max() < 1e-3, traits
        patterns += tinted[:, 1].any()
    assert patterns


def test_a_chosen_colour_stays():
    chosen = REAL | {"top": Top.SWEATER, "top_colour": (0.5, 0.1, 0.1)}
    looks = [in_colourway(draw_look(1, None, chosen), chosen, number) for number in range(4)]
    assert {look.colours[Paint.TOP] for look in looks} == {(0.5, 0.1, 0.1)}
    assert len({look.colours[Paint.BOTTOM] for look in looks}) == 4
