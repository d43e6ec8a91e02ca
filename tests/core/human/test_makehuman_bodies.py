"""Realistic people's bodies, faces and hair, against tables, rays and the makers' meshes."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.cast.look import Beard, Body, Detail, Hair, Kind
from ivihumans.ivihumans_addon.core.cast.makehuman.assembly import build_person
from ivihumans.ivihumans_addon.core.cast.makehuman.expressions import Expressions
from ivihumans.ivihumans_addon.core.cast.makehuman.face import face_pieces
from ivihumans.ivihumans_addon.core.cast.makehuman.fitting import on_the_base
from ivihumans.ivihumans_addon.core.cast.makehuman.hair import hair_pieces
from ivihumans.ivihumans_addon.core.cast.makehuman.library import SKIN_POINTS, Library
from ivihumans.ivihumans_addon.core.cast.makehuman.shape import shaped
from ivihumans.ivihumans_addon.core.cast.makehuman.simplify import simplified
from ivihumans.ivihumans_addon.core.cast.makehuman.targets import target_mix
from ivihumans.ivihumans_addon.core.cast.textures import sample
from ivihumans.ivihumans_addon.core.cast.variety import draw_look
from ivihumans.ivihumans_addon.core.motion.face_names import SHAPES
from ivihumans.ivihumans_addon.core.motion.skeleton import INDEX, MIRROR
from scipy.spatial import KDTree

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def library(test_data):
    return Library([test_data / "makehuman"])


def look_of(number, height=None, **chosen):
    return draw_look(number, height, {"kind": Kind.REALISTIC, **chosen})


def triangles_of(mesh, points):
    return points[mesh.corners[mesh.fans]]


def volume(triangles):
    return np.linalg.det(triangles).sum() / 6


def hits(triangles, places, axis):
    """(p, t) where lines along an axis meet triangles, or NaN, and (p, t, 3) the shares."""
    flat = np.delete(triangles, axis, 2) @ (1, 1j)
    spokes = flat - (np.delete(places, axis, 1) @ (1, 1j))[:, None, None]
    areas = (np.roll(spokes, -1, 2).conj() * np.roll(spokes, -2, 2)).imag
    shares = areas / (areas.sum(2, keepdims=True) + 1e-30)
    depths = (shares * triangles[..., axis]).sum(2)
    return np.where((shares >= 0).all(2) & areas.any(2), depths, np.nan), shares


def first(triangles, places):
    """(p,) the least y at which each line from the front meets a triangle."""
    near = (np.abs(triangles.mean(1) - places.mean(0))[:, [0, 2]] < 0.03).all(1)
    return np.nan_to_num(hits(triangles[near], places, 1)[0], nan=np.inf).min(1, initial=np.inf)


# Most were modelled on other bodies. The hair's was nearly the base.
@pytest.mark.parametrize(
    ("name", "within"), [("low-poly", 0.001), ("eyelashes01", 0.001), ("afro01", 0.004)]
)
def test_an_asset_on_the_unshaped_base_is_its_own_mesh(library, name, within):
    kinds = ("eyes", "eyelashes", "hair")
    (asset,) = (each for kind in kinds for each in library.assets(kind) if each.name == name)
    assert np.median(np.linalg.norm(on_the_base(asset) - asset.mesh.points, axis=1)) < within


def test_every_target_that_a_look_names_is_in_the_data(library):
    looks = [look_of(n, age=3 + 11 * n, build=(-1) ** n) for n in range(8)]
    names = {name for look in looks for name in target_mix(look)}
    assert [name for name in sorted(names) if library.target(name) is None] == []


# Shares of stature, after Drillis and Contini.
@pytest.mark.parametrize("body", Body)
def test_adults_have_the_proportions_of_the_tables(library, body):
    for number in range(4):
        person = shaped(library, look_of(number, body=body, age=35))
        skeleton, skin = person.skeleton, person.points[:SKIN_POINTS] / person.skeleton.height
        levels = skeleton.joints[:, 2] / skeleton.height
        assert levels[INDEX["left_eye"]] == pytest.approx(0.936, abs=0.01)
        assert levels[INDEX["left_upper_leg"]] == pytest.approx(0.53, abs=0.025)
        assert levels[INDEX["left_lower_leg"]] == pytest.approx(0.285, abs=0.02)
        assert levels[INDEX["left_lower_arm"]] == pytest.approx(0.63, abs=0.025)
        assert levels[INDEX["left_hand"]] == pytest.approx(0.485, abs=0.025)
        assert np.ptp(skin[skin[:, 2] < 0.03, 1]) == pytest.approx(0.152, abs=0.018)
        assert skeleton.joints[MIRROR] * (-1, 1, 1) == pytest.approx(skeleton.joints, abs=1e-9)


def mass(library, look):
    """Kilograms, at the density of water."""
    return 1000 * volume(triangles_of(library.skin, shaped(library, look).points))


@pytest.mark.parametrize("body", Body)
def test_build_spans_slight_to_obese(library, body):
    looks = [look_of(2, body=body, age=40, build=build, muscle=0) for build in (-1, 0, 1)]
    slight, usual, heavy = (mass(library, look) / look.height**2 for look in looks)
    assert 16 < slight < 20 < usual < 26 < 29 < heavy < 40


# Medians of the WHO's growth standards and references, for boys.
@pytest.mark.parametrize(
    ("age", "metres", "kilos"), [(3, 0.96, 14.3), (6, 1.16, 20.5), (10, 1.38, 31.2)]
)
def test_children_weigh_what_children_do(library, age, metres, kilos):
    look = look_of(1, metres * 1.012, body=Body.MASCULINE, age=age, build=0)
    assert mass(library, look) == pytest.approx(kilos, rel=0.15)


def test_the_bind_pose_keeps_the_volume_of_each_limb(library):
    person = shaped(library, look_of(3))
    before, after = (triangles_of(library.skin, at) for at in (person.unposed, person.points))
    assert volume(after) == pytest.approx(volume(before), rel=0.02)
    for joint in ("left_lower_arm", "left_lower_leg", "left_index_intermediate"):
        bending = np.flatnonzero(np.abs(person.weights[:SKIN_POINTS, INDEX[joint]] - 0.5) < 0.3)
        bending = bending[person.points[bending, 2] > np.median(person.points[bending, 2])]
        girths = [at[bending].std(0) @ at[bending].std(0) for at in (person.unposed, person.points)]
        assert girths[1] == pytest.approx(girths[0], rel=0.2), joint


@pytest.mark.parametrize(
    "trait", ["leg_length", "arm_length", "shoulder_width", "hip_width", "head_size"]
)
def test_a_proportion_changes_its_own_measure(library, trait):
    def measure(factor):
        person = shaped(library, look_of(4, 1.75, **{trait: factor}))
        joints = {name: person.skeleton.joints[index] for name, index in INDEX.items()}
        return {
            "leg_length": joints["left_upper_leg"][2],
            "arm_length": joints["left_upper_arm"][2] - joints["left_hand"][2],
            "shoulder_width": joints["left_upper_arm"][0],
            "hip_width": joints["left_upper_leg"][0],
            "head_size": joints["left_eye"][0],
        }[trait]

    assert measure(1.08) / measure(1.0) == pytest.approx(1.08, abs=0.025)


def test_no_two_faces_of_one_age_and_sex_are_alike(library):
    face = np.flatnonzero((library.skin.points[:, 1] < -0.12) & (library.skin.points[:, 2] > 0.62))
    look = look_of(0, 1.7, age=30)
    faces = np.array([shaped(library, replace(look, seed=n)).points[face] for n in range(8)])
    faces -= faces.mean(1, keepdims=True)
    apart = np.linalg.norm(faces[:, None] - faces, axis=3).mean(2)
    assert apart[np.triu_indices(8, 1)].min() > 0.0007


@pytest.mark.parametrize(("number", "age"), list(enumerate((3, 7, 13, 25, 30, 45, 60, 88))))
def test_a_blink_hides_the_whole_eye(library, number, age):
    look = replace(look_of(number, age=age), ancestry=tuple(np.eye(3)[number % 3]))
    person = shaped(library, look)
    expressions = Expressions(library, person)
    eyes = face_pieces(library, look, person, None)[0]
    balls = eyes.points[eyes.corners[eyes.triangles()[0]]]
    x, z = np.mgrid[-0.014:0.014:15j, -0.009:0.009:31j].reshape(2, -1)
    for side in ("left", "right"):
        places = person.skeleton.joints[INDEX[f"{side}_eye"]] + np.column_stack([x, 0 * x, z])
        blink = expressions.at(np.arange(SKIN_POINTS))[SHAPES.index(f"eyeBlink{side.title()}")]
        ball, skin = first(balls, places), person.points[:SKIN_POINTS]
        awake, shut = (first(triangles_of(library.skin, at), places) for at in (skin, skin + blink))
        assert (ball < awake).sum() > 50
        assert (ball < shut).sum() == 0


def test_the_lower_teeth_and_the_beard_go_with_the_jaw_and_the_face_has_no_seam(library):
    look = look_of(3, body=Body.MASCULINE, age=40, beard=Beard.FULL)
    model = build_person(library, look)
    drops = {
        piece.name: -piece.shapes[SHAPES.index("jawOpen"), :, 2]
        for piece in model.pieces
        if piece.shapes is not None
    }
    assert min(drops[name].max() for name in ("Skin", "White", "Tongue", "Hair")) > 0.015
    lower, upper = (piece for piece in model.pieces if piece.name == "White")
    assert upper.shapes is None
    assert upper.points[:, 2].mean() > lower.points[:, 2].mean() + 0.005
    body, face = model.pieces[:2]
    seam = KDTree(body.points).query(face.points)[0] == 0
    assert seam.sum() > 20
    assert not face.shapes[:, seam].any()


@pytest.mark.parametrize("detail", Detail)
def test_a_person_is_as_tall_as_asked_and_follows_four_joints_at_most(library, detail):
    model = build_person(library, look_of(5, 1.83, detail=detail, hair=Hair.LONG))
    whole = model.whole()
    assert whole.points[:, 2].min() == pytest.approx(0, abs=1e-6)
    crown = max(piece.points[:, 2].max() for piece in model.pieces if piece.name == "Skin")
    assert crown == pytest.approx(1.83, abs=1e-4 if detail == Detail.FULL else 0.01)
    assert whole.weights.sum(1) == pytest.approx(1, abs=1e-4)
    for piece in model.pieces:
        if piece.name in ("Skin", "Hair", "Iris"):
            assert (piece.weights > 0).sum(1).max() <= 4
            assert piece.uvs is not None


@pytest.mark.parametrize("detail", [Detail.FULL, Detail.FAR])
@pytest.mark.parametrize("style", sorted(set(Hair) - {Hair.BALD, Hair.CROPPED, Hair.RECEDING}))
def test_hair_covers_the_crown_and_leaves_the_eyes_free(library, style, detail):
    for number, body in enumerate(Body):
        look = look_of(number + 3 * style, body=body, hair=style, detail=detail)
        person = shaped(library, look)
        (hair,) = hair_pieces(library, look, person, [])
        corners = hair.triangles()[0]
        corners = corners[np.ptp(hair.uvs[corners], axis=1).any(1)]  # less the loose strands
        triangles = hair.points[hair.corners[corners]]
        crown = person.points[:SKIN_POINTS][library.skin.points[:, 2] > 0.835][::4]
        top = triangles[triangles[..., 2].max(1) > crown[:, 2].min()]
        assert (np.nan_to_num(hits(top, crown, 2)[0]).max(1) > crown[:, 2]).all()
        if detail == Detail.FULL:
            pupils = person.skeleton.joints[[INDEX["left_eye"], INDEX["right_eye"]]]
            depths, shares = hits(triangles, pupils, 1)
            before = depths < pupils[:, 1:2]
            uvs = np.einsum("nk,nku->nu", shares[before], hair.uvs[corners[before.nonzero()[1]]])
            assert (sample(hair.shadings[0].colour_map, uvs)[:, 3] < 0.3).all()


def test_a_simplified_skin_keeps_its_shape_and_its_map(library):
    skin = library.skin
    light, rows = simplified(skin, 2000, library.weights[:SKIN_POINTS])
    assert 1900 < len(light.sizes) <= 2000
    assert (light.points == skin.points[rows]).all()
    volumes = [volume(triangles_of(mesh, mesh.points)) for mesh in (skin, light)]
    assert volumes[1] == pytest.approx(volumes[0], rel=0.05)
    # A triangle that jumped a seam would cover far more of the map.
    areas = [np.abs(np.linalg.det(np.diff(m.uvs[m.fans], axis=1))).sum() for m in (skin, light)]
    assert areas[1] == pytest.approx(areas[0], rel=0.06)


def test_without_the_face_units_a_face_is_still(test_data):
    library = Library([test_data / "makehuman" / name for name in ("core", "system_assets")])
    model = build_person(library, look_of(3, beard=Beard.FULL, hair=Hair.BALD))
    assert [mesh.name for mesh in model.meshes()] == ["Body"]
    assert "Hair" in [piece.name for piece in model.pieces]


def test_another_packs_hair_is_known_by_its_length(library, test_data, tmp_path):
    source = test_data / "makehuman/system_assets/hair/long01"
    folder = shutil.copytree(source, tmp_path / "hair/x", copy_function=shutil.copyfile)
    text = (folder / "long01.mhclo").read_text(encoding="utf-8")
    (folder / "long01.mhclo").unlink()
    (folder / "Zoë.mhclo").write_text(text.replace("tag Long", ""), encoding="utf-8")
    (folder / "broken.mhclo").write_text("verts 0\n1 2")
    other = Library([test_data / "makehuman/core", tmp_path])
    for style, count in ((Hair.LONG, 1), (Hair.SHORT, 0)):
        look = look_of(1, hair=style, detail=Detail.LIGHT)
        assert len(hair_pieces(other, look, shaped(library, look), [])) == count
    assert [path.name for path in other.left_out] == ["broken.mhclo"]
