"""The clothes of realistic people, on hard bodies and in the product's own poses."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from clothing_faults import Posed, real_poses
from ivihumans.ivihumans_addon.core.cast import textures
from ivihumans.ivihumans_addon.core.cast.look import (
    Body,
    Bottom,
    Carries,
    Detail,
    Glasses,
    Kind,
    Occasion,
    Season,
    Shoes,
    Top,
)
from ivihumans.ivihumans_addon.core.cast.makehuman.assembly import build_person
from ivihumans.ivihumans_addon.core.cast.makehuman.clothing import styles
from ivihumans.ivihumans_addon.core.cast.makehuman.clothing.found import Role, every, found
from ivihumans.ivihumans_addon.core.cast.makehuman.library import Library
from ivihumans.ivihumans_addon.core.cast.makehuman.shape import shaped
from ivihumans.ivihumans_addon.core.cast.variety import draw_look
from ivihumans.ivihumans_addon.core.motion.skeleton import BIND_ANGLES, INDEX

pytestmark = pytest.mark.slow
WOMAN, MAN = Body.FEMININE, Body.MASCULINE
PEOPLE = {
    "heavy old man": (MAN, 78, 1.0, Top.T_SHIRT, Bottom.SHORTS, Shoes.TRAINERS),
    "slight man": (MAN, 24, -0.9, Top.SUIT, Bottom.TROUSERS, Shoes.SMART),
    "heavy woman": (WOMAN, 45, 1.0, Top.COAT, Bottom.JEANS, Shoes.BOOTS),
    "slight woman": (WOMAN, 25, -0.9, Top.DRESS, Bottom.SKIRT, Shoes.SMART),
    "old woman": (WOMAN, 80, 0.3, Top.SWEATER, Bottom.SKIRT, Shoes.BOOTS),
    "boy": (MAN, 6, 0.0, Top.HOODIE, Bottom.JEANS, Shoes.TRAINERS),
    "girl": (WOMAN, 11, 0.5, Top.JACKET, Bottom.SKIRT, Shoes.TRAINERS),
    "man": (MAN, 40, 0.3, Top.SHIRT, Bottom.TROUSERS, Shoes.BOOTS),
}
LAYERS = (("Skin", "Top"), ("Skin", "Bottom"), ("Skin", "Shoes"), ("Bottom", "Top"))
SPECK = 5  # cm² in all, which is the odd face at a seam


def folders(test_data):
    return [test_data / "makehuman" / name for name in ("core", "system_assets", "faceunits01")]


@pytest.fixture(scope="module")
def library(test_data):
    return Library(folders(test_data))


def look_of(name, number=1, **more):
    chosen = dict(
        zip(("body", "age", "build", "top", "bottom", "shoes"), PEOPLE[name], strict=True)
    )
    return draw_look(number, None, {"kind": Kind.REALISTIC, **chosen, **more})


def poses_of(model):
    whole = model.whole()
    hip = model.skeleton.joints[INDEX["left_upper_leg"], 2]
    hips = (np.abs(whole.points[:, 2] - hip) < 0.05) & (whole.weights[:, INDEX["hips"]] > 0.1)
    return real_poses(model.skeleton, whole.points[hips, 0].max())


def assert_well_dressed(model, tucked=False):
    for name, angles in poses_of(model).items():
        if name != "stand":
            posed = Posed(model, angles)
            poking = {pair: posed.poking(*pair)[1] for pair in LAYERS[: 3 if tucked else 4]}
            assert sum(poking.values()) < SPECK, (name, poking)
            assert len(posed.holes()) <= 4 and not len(posed.undressed()), name


@pytest.mark.parametrize("name", PEOPLE)
def test_nothing_comes_through_and_no_hole_shows_when_walking_or_sitting(library, name):
    look = look_of(name)
    assert_well_dressed(build_person(library, look), styles.top_style(look).tucked)


def test_the_checks_find_tight_clothes_and_missing_ones(library):
    model = build_person(library, look_of("heavy old man"))
    top = next(piece for piece in model.pieces if piece.name == "Top")
    others = tuple(piece for piece in model.pieces if piece is not top)
    tight = replace(model, pieces=(*others, top.at(top.points * (1, 0.8, 1))))
    assert Posed(tight, BIND_ANGLES).poking("Skin", "Top")[1] > 4 * SPECK
    bare = Posed(replace(model, pieces=others), BIND_ANGLES)
    assert len(bare.holes()) > 50 and len(bare.undressed()) > 50


@pytest.mark.parametrize("build", [-0.9, 1.0])
def test_a_skirt_lies_on_the_lap(library, build):
    look = look_of("slight woman", build=build)
    model = build_person(library, look)
    rest = model.skeleton.joints[[INDEX["left_upper_leg"], INDEX["left_lower_leg"]], 2]
    posed = Posed(model, poses_of(model)["sit"])
    hip, knee = posed.joints[[INDEX["left_upper_leg"], INDEX["left_lower_leg"]]]
    body = shaped(library, look)
    level = np.abs(body.points[:13380, 2] - (0.35 * rest[0] + 0.65 * rest[1])) < 0.02
    thigh = -body.points[:13380][level, 1].min()
    for x in (hip[0], 0, -hip[0]):
        bone = np.array([x, *(0.35 * hip + 0.65 * knee)[1:]])
        cloth = posed.trees["Bottom"].ray_cast(bone + np.array([0, 0, 1]), (0, 0, -1))[0]
        assert -0.02 < cloth.z - bone[2] - thigh < 0.035


def test_no_logo_is_on_anything_that_is_worn(library):
    """The makers' orange emblem is on T-shirts, their address in a corner, a tick on one toe."""
    ticks = 0
    for number in range(12):
        name = list(PEOPLE)[number % 8] if number < 8 else "heavy old man"
        for piece in build_person(library, look_of(name, number, detail=Detail.LIGHT)).pieces:
            for slot in np.unique(piece.slots) if piece.name in ("Top", "Bottom", "Shoes") else ():
                shading, uvs = piece.shadings[slot], piece.only(piece.slots == slot).uvs
                assert piece.name != "Top" or shading.colour_map is None
                if shading.colour_map and piece.name == "Bottom":
                    assert not ((uvs[:, 0] > 0.82) & (uvs[:, 1] < 0.04)).any()
                if shading.colour_map and "shoes06" in shading.colour_map.name:
                    # The tick is all that is white on the toe.
                    v, u = np.nonzero(textures.pixels(shading.colour_map)[75:110, 220:275, 0] > 130)
                    tick = (np.column_stack([u, v]) + np.array([220, 75])) / 512
                    ticks += len(tick)
                    assert ((tick > shading.erased[:2]) & (tick < shading.erased[2:])).all()
    assert ticks


@pytest.mark.parametrize("name", ["heavy woman", "boy"])
def test_glasses_and_a_backpack_fit(library, name):
    look = look_of(name, glasses=Glasses.SQUARE, carries=Carries.BACKPACK, season=Season.SUMMER)
    model = build_person(library, look)
    posed, pieces = Posed(model, BIND_ANGLES), {piece.name: piece for piece in model.pieces}
    gaps = []
    for point in pieces["Dark"].points[::7]:
        place, normal, _, gap = posed.trees["Skin"].find_nearest(point)
        gaps.append(gap * np.sign(np.dot(point - np.array(place), normal)))
    assert np.mean(np.array(gaps) < 0) < 0.05 and np.abs(gaps).min() < 0.003 and max(gaps) < 0.03
    bag = pieces["Bag"].points
    straps = [posed.trees["Top"].find_nearest(point)[3] for point in bag[bag[:, 1] < -0.05]]
    assert 0.001 < np.median(straps) < 0.015


@pytest.mark.parametrize(("detail", "most"), [(Detail.LIGHT, 4200), (Detail.FAR, 1400)])
def test_lighter_clothes_still_cover(library, detail, most):
    for name in ("slight woman", "heavy old man"):
        model = build_person(library, look_of(name, detail=detail))
        worn = [piece for piece in model.pieces if piece.name in ("Top", "Bottom", "Shoes")]
        assert sum((piece.sizes - 2).sum() for piece in worn) < most
        assert not len(Posed(model, poses_of(model)["stride"]).undressed())


@pytest.fixture(scope="module")
def further(test_data, tmp_path_factory):
    """A pack of the makers' own meshes, under names such as the community's packs have."""
    pack, system = tmp_path_factory.mktemp("pack"), folders(test_data)[1] / "clothes"
    for name, source in {
        "anna_shift_dress": "female_elegantsuit01",
        "anna_maleSuit2": "male_elegantsuit01",
        "anna_dress_shoes": "shoes04",
        "anna_newsboy_cap": "fedora01",
        "anna_lace_dress": "female_elegantsuit01",  # not for every day
        "anna_xmas_cap": "fedora01",
        "anna_summer_dress": "female_sportsuit01",  # it leaves the midriff bare
        "anna_wool_pants": "shoes01",  # it is not what its name says
        "anna_gauze_dress": "female_elegantsuit01",
        "anna_cut_off_suit": "male_elegantsuit01",
    }.items():
        folder = pack / "clothes" / name
        folder.mkdir(parents=True)
        for path in (system / source).glob("*.*"):
            if path.suffix != ".mhclo":
                shutil.copyfile(path, folder / path.name)
        ties = min((system / source).glob("*.mhclo")).read_bytes()
        (folder / f"{name}.mhclo").write_bytes(ties[:9000] if "cut_off" in name else ties)
    gauze = pack / "clothes/anna_gauze_dress/female_elegantsuit01.mhmat"
    gauze.write_bytes(gauze.read_bytes() + b"\ntransparent True\nopacity 0.5\n")
    return Library([*folders(test_data), pack])


def test_only_everyday_clothes_of_a_further_pack_are_taken_up(further):
    taken = {garment.asset.name: role for role in Role for garment in every(further, role)}
    assert taken == {
        "anna_shift_dress": Role.DRESS,
        "anna_maleSuit2": Role.SUIT,
        "anna_dress_shoes": Role.SMART,
        "anna_newsboy_cap": Role.HAT,
    }
    assert [path.stem for path in further.left_out] == ["anna_cut_off_suit"]


@pytest.mark.parametrize(("body", "top"), [(WOMAN, Top.DRESS), (MAN, Top.SUIT)])
def test_they_are_worn_by_some_of_those_they_suit(further, body, top):
    chosen = {"kind": Kind.REALISTIC, "body": body, "top": top, "occasion": Occasion.OFFICE}
    looks = [draw_look(number, None, chosen) for number in range(20)]
    wearers = [look for look in looks if found(further, look, Role[top.name])]
    assert 0 < len(wearers) < 12
    assert not any(found(further, replace(look, body=WOMAN), Role.SUIT) for look in looks)
    model = build_person(further, wearers[0])
    assert any("anna" in str(s.colour_map) for piece in model.pieces for s in piece.shadings)
    assert_well_dressed(model)
