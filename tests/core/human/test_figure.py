import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.cast import look as traits
from ivihumans.ivihumans_addon.core.cast.generated.assembly import build_figure
from ivihumans.ivihumans_addon.core.cast.look import Carries, Detail, Hair, Top
from ivihumans.ivihumans_addon.core.cast.palettes import Paint
from ivihumans.ivihumans_addon.core.cast.skinning import posed, vertex_groups
from ivihumans.ivihumans_addon.core.cast.variety import draw_look
from ivihumans.ivihumans_addon.core.motion.skeleton import BIND_ANGLES, INDEX, JOINTS, LIMITS
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

KINDS = "Finish Detail Body Hair Beard Glasses Top Bottom Shoes Carries"
FACTORS = {
    "leg_length": 0.08,
    "arm_length": 0.1,
    "shoulder_width": 0.15,
    "hip_width": 0.15,
    "head_size": 0.15,
}


def extreme_look(number):
    """Any styles at all, with every number at one end of what the panel allows."""
    random = np.random.default_rng(number)
    chosen = {}
    for name in KINDS.split():
        options = list(getattr(traits, name))
        chosen[name.lower()] = options[random.integers(len(options))]
    chosen |= {name: 1 + spread * random.choice([-1, 1]) for name, spread in FACTORS.items()}
    chosen |= {"age": random.choice([3, 30, 100]), "build": random.choice([-1, 1.5])}
    return draw_look(number, random.choice([0.5, 1.75, 2.5]), chosen)


def skin_of(surface):
    """The connected part that reaches the fingertips."""
    edges = (surface.quads.ravel(), np.roll(surface.quads, 1, 1).ravel())
    graph = coo_matrix((np.ones(len(edges[0])), edges), (len(surface.points),) * 2)
    labels = connected_components(graph, directed=False)[1]
    fingertip = surface.weights[:, INDEX["left_index_distal"]].argmax()
    return surface.only(labels[surface.quads[:, 0]] == labels[fingertip])


def volume(points, quads):
    a, b, c, d = points[quads.T]
    return np.sum(a * (np.cross(b, c) + np.cross(c, d))) / 6


@pytest.mark.parametrize("number", range(60))
def test_any_look_builds_and_stands_on_the_ground(number):
    look = extreme_look(number)
    figure = build_figure(look)
    for surface in (figure.body, figure.face):
        assert np.isfinite(surface.points).all()
        assert surface.weights.min() > -1e-5
        assert np.abs(surface.weights.sum(1) - 1).max() < 1e-4
    assert figure.body.points[:, 2].min() == pytest.approx(0, abs=0.002 * look.height)
    assert figure.face.points[:, 2].max() == pytest.approx(look.height, rel=0.003)


@pytest.mark.parametrize("detail", Detail)
@pytest.mark.parametrize("top", Top)
def test_the_body_is_one_closed_skin_from_fingers_to_ankles(top, detail):
    look = draw_look(int(top), 1.75, {"top": top, "detail": detail, "build": 0})
    skin = skin_of(build_figure(look).body)
    edges = set(zip(skin.quads.ravel(), np.roll(skin.quads, 1, 1).ravel(), strict=True))
    assert len(edges) == skin.quads.size
    assert all((end, start) in edges for start, end in edges)
    assert len(skin.points) - len(edges) // 2 + len(skin.quads) == 2
    moved = {JOINTS[joint] for joint in np.flatnonzero(skin.weights.max(0) > 0.2)}
    assert set(JOINTS) - moved <= {"left_eye", "right_eye", "left_toes", "right_toes"}
    # A person weighs about a kilogram a litre; this is without head or feet, but in clothes.
    assert 50 < 1000 * volume(skin.points, skin.quads) < 85


def test_a_heavier_build_is_heavier():
    skins = [skin_of(build_figure(draw_look(1, 1.75, {"build": b})).body) for b in (-1, 0, 1)]
    slight, average, heavy = (volume(skin.points, skin.quads) for skin in skins)
    assert slight * 1.15 < average < heavy / 1.15


@pytest.mark.parametrize(
    "degrees",
    [
        {"upper_leg": (-90, 0, 0), "lower_leg": (90, 0, 0), "lower_arm": (-90, 0, -50)},
        {"upper_arm": (-90, -10, 0), "shoulder": (0, -8, -10)},
        {"upper_arm": (0, -140, 0), "shoulder": (0, -25, 0)},
    ],
    ids=["sitting", "pointing", "arms up"],
)
def test_the_body_keeps_its_volume_in_a_pose(degrees):
    figure = build_figure(draw_look(2, 1.75, {"top": Top.T_SHIRT}))
    skin, angles = skin_of(figure.body), np.zeros_like(BIND_ANGLES)
    for joint, values in degrees.items():
        angles[INDEX[f"left_{joint}"]] = np.radians(values)
        angles[INDEX[f"right_{joint}"]] = np.radians(values) * (1, -1, -1)
    assert (angles >= LIMITS[..., 0]).all()
    bent = volume(posed(skin, figure.skeleton, angles), skin.quads)
    assert bent == pytest.approx(volume(skin.points, skin.quads), rel=0.1)


def test_the_soles_cover_the_skeletons_contacts():
    figure = build_figure(draw_look(5))
    points = figure.body.points
    sole = points[(points[:, 2] < 0.004) & (points[:, 0] > 0)]
    heel, _, toe = figure.skeleton.contacts[0]
    assert sole[:, 1].max() == pytest.approx(heel[1], abs=0.015)
    assert sole[:, 1].min() == pytest.approx(toe[1], abs=0.02)


@pytest.mark.slow
def test_the_light_version_is_light_and_the_same_person():
    for number in range(8):
        full, light = (
            build_figure(draw_look(number, None, {"detail": d})) for d in list(Detail)[:2]
        )
        assert len(light.body.quads) + len(light.face.quads) < len(full.body.quads) / 3
        assert light.shapes is None
        assert np.ptp(light.body.points, axis=0) == pytest.approx(
            np.ptp(full.body.points, axis=0), abs=0.04
        )


@pytest.mark.parametrize(
    ("carries", "joint"),
    [
        (Carries.BACKPACK, "chest"),
        (Carries.SHOULDER_BAG, "hips"),
        (Carries.BRIEFCASE, "left_hand"),
        (Carries.PHONE, "right_hand"),
    ],
)
def test_what_is_carried_follows_its_joint(carries, joint):
    without, laden = (
        build_figure(draw_look(4, None, {"carries": c})).body for c in (Carries.NONE, carries)
    )
    assert JOINTS[(laden.weights.sum(0) - without.weights.sum(0)).argmax()] == joint


def test_every_hair_style_has_its_own_shape():
    counts = [np.sum(build_figure(draw_look(1, None, {"hair": h})).body.points[:, 2]) for h in Hair]
    assert len(set(counts)) == len(Hair)
    bald = build_figure(draw_look(1, None, {"hair": Hair.BALD}))
    assert Paint.HAIR not in bald.body.paints


def test_stored_weights_are_whole_few_and_close_to_the_modelled():
    weights = build_figure(draw_look(9, None, {"top": Top.COAT})).body.weights
    stored = np.zeros(weights.shape)
    for joint, row in vertex_groups(weights).items():
        stored[:, INDEX[joint]] = np.nan_to_num(row)
    assert np.allclose(stored.sum(1), 1)
    assert (stored > 0).sum(1).max() == 4
    assert np.abs(stored - weights).max() < 0.1
