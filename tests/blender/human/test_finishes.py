"""White, Ghost and Silhouette, on every kind of body, as Cycles renders them."""

import bpy
import numpy as np
import pytest
from humanoids import humanoid
from instancing import add_camera, rendered
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.datablocks.states import state_of
from ivihumans.ivihumans_addon.blender.pipeline.human.materials import finished
from ivihumans.ivihumans_addon.core.cast.look import Finish
from rebaking import add_agent, bake
from shading import glass, material, picture, under_a_white_sky

pytestmark = pytest.mark.slow
RED = (0.6, 0.02, 0.02, 1)


def shot():
    """The colours of the pixels that are covered, and how opaque those are."""
    pixels = rendered(1).reshape(-1, 4)
    pixels = pixels[pixels[:, 3] > 0.25]
    return pixels[:, :3] / pixels[:, 3:], pixels[:, 3]


def stage():
    add_camera((4, 0, 0.9), (np.pi / 2, 0, np.pi / 2), (48, 64), type="ORTHO", ortho_scale=2)
    under_a_white_sky(6)


def red_character():
    rig = humanoid(arms_down=1.2)
    (skin,) = rig.children
    skin.data.materials.append(material(lambda n: n("BsdfPrincipled", {"Base Color": RED})))
    return rig, skin


def assert_finishes(agent, **options):
    seen = {}
    for finish in ("WHITE", "GHOST", "SILHOUETTE", "COLOUR"):
        api.set_look(agent, finish=finish)
        bake(**options)
        seen[finish] = shot()
    for finish, (colours, opacity) in seen.items():
        assert len(colours) == pytest.approx(len(seen["COLOUR"][0]), rel=0.2), finish
        assert (np.ptp(colours, axis=1).mean() > 0.03) == (finish == "COLOUR"), finish
        assert (np.median(opacity) < 0.8) == (finish == "GHOST"), finish
    assert np.median(seen["WHITE"][0]) > 0.5
    assert seen["SILHOUETTE"][0].max() < 0.02
    return seen


@pytest.mark.parametrize("kind", ["GENERATED", "REALISTIC"])
def test_a_built_person_takes_each_finish(scene, people_installed, kind):
    stage()
    seen = assert_finishes(add_agent(kind=kind, top_colour=RED[:3], top="JACKET", hair="BOB"))
    assert np.percentile(seen["GHOST"][1], 80) < 0.7, "nothing inside shows through"


@pytest.mark.parametrize("method", ["RIGS", "INSTANCES"])
def test_a_character_takes_each_finish_and_is_unharmed(scene, method):
    stage()
    rig, skin = red_character()
    rig.location.y = 30
    own = skin.active_material
    before = state_of(own)
    agent = api.add_agent("Ana", (0, 0, 0), rig=rig)
    red, green, _ = assert_finishes(agent, method=method)["COLOUR"][0].mean(0)
    assert [(slot.link, slot.material) for slot in skin.material_slots] == [("DATA", own)]
    assert red > 5 * green
    api.clear_bake()
    assert state_of(own) == before and list(bpy.data.materials) == [own]


def test_a_character_without_materials_takes_a_finish(scene):
    stage()
    rig = humanoid()
    api.set_look(api.add_agent("Ana", (0, 0, 0), rig=rig), finish="SILHOUETTE")
    bake()
    assert shot()[0].max() < 0.02 and not rig.children[0].data.materials


def _half(n):
    return n("TexImage", image=picture([[0], [1]]), interpolation="Closest", out="Alpha")


CARDS = {
    "alpha": (lambda: material(lambda n: n("BsdfPrincipled", {"Alpha": _half(n)})), 0.5),
    "mixed": (
        lambda: material(
            lambda n: n("MixShader", {0: _half(n), 1: n("BsdfTransparent"), 2: n("BsdfDiffuse")})
        ),
        0.5,
    ),
    "cornea": (glass, 0),
    "solid": (lambda: material(lambda n: n("Emission")), 1),
}


@pytest.mark.parametrize("card", CARDS)
def test_a_finish_keeps_what_is_cut_out(scene, card):
    make, cover = CARDS[card]
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.data.materials.append(finished(make(), Finish.WHITE))
    add_camera((0, 0, 3), (0, 0, 0), (8, 8), type="ORTHO", ortho_scale=2)
    under_a_white_sky(4)
    assert rendered(1)[..., 3].mean() == pytest.approx(cover, abs=0.05)
