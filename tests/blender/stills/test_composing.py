"""Compose for Camera, judged through Blender's own projection."""

import json

import bpy
import numpy as np
import pytest
import seats
import sets
from bpy_extras.object_utils import world_to_camera_view
from ivihumans import api
from mathutils import Vector
from posed import points

pytestmark = pytest.mark.slow


def camera(scene, **settings):
    scene.camera = obj = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(obj)
    obj.location, obj.rotation_euler, obj.data.lens = (0, -12, 1.6), (np.pi / 2, 0, 0), 30
    for name, value in settings.items():
        setattr(obj if name in ("location", "rotation_euler") else obj.data, name, value)
    bpy.context.view_layer.update()
    return obj


def framed(scene, obj):
    own = points(obj)
    own = own[:: len(own) // 400 + 1]
    return np.array([world_to_camera_view(scene, scene.camera, Vector(each)) for each in own])


def line_of_sight(person):
    """From the middle of the eyeballs' whites to that of the pupils."""
    paints, own = json.loads(person.data["ivihumans_paints"]), points(person)

    def middle(paint):
        slot = next(n for n, names in enumerate(paints) if paint in names)
        faces = (face for face in person.data.polygons if face.material_index == slot)
        return own[[index for face in faces for index in face.vertices]].mean(axis=0)

    return middle("IRIS"), middle("IRIS") - middle("WHITE")


ABOVE = {"type": "ORTHO", "ortho_scale": 22, "location": (0, -20, 14), "rotation_euler": (1, 0, 0)}


@pytest.mark.parametrize(
    "settings", [{"shift_y": 0.1, "shift_x": 0.1}, ABOVE], ids=["lens", "plan"]
)
def test_it_fills_the_depth_and_spoils_nothing(scene, settings):
    sets.floor(30, 30)
    seats.made("Bench", seats.bench(1.6), -4, 2)
    statue = sets.box("Statue", (1, 9, 0), (4, 10, 2.5))
    lens = camera(scene, **settings)
    people = api.compose_for_camera(12, [statue], seed=3)
    assert len(people) == 12 and "SEATED" in {each.ivihumans_still.stance for each in people}
    kept, depths = framed(scene, statue), []
    for each in people:
        own = framed(scene, each)
        assert own[:, :2].min() > 0 and own[:, :2].max() < 1
        within = (
            (own[:, :2] > kept[:, :2].min(axis=0)) & (own[:, :2] < kept[:, :2].max(axis=0))
        ).all(axis=1)
        assert not (within & (own[:, 2] < kept[:, 2].max())).any()
        depths.append(own[:, 2].mean())
        eye, sight = line_of_sight(each)
        to_lens = np.array(
            lens.matrix_world.col[2].xyz if settings is ABOVE else lens.location - Vector(eye)
        )
        assert sight @ to_lens / np.linalg.norm(sight) / np.linalg.norm(to_lens) < np.cos(0.3)
    assert np.ptp(depths) > (7 if settings is ABOVE else 10)


def test_a_new_composition_replaces_only_those_whom_the_artist_has_not_touched(scene):
    sets.floor(30, 30)
    api.set_walkable(sets.floor(6, 6, z=0.02, name="Rug"))
    camera(scene)
    moved, *others = api.compose_for_camera(3)
    assert max(np.abs(each.location.xy).max() for each in (moved, *others)) < 3.6
    moved.location.x += 0.1
    again = api.compose_for_camera(2, seed=1)
    assert set(api.posed_people()) == {moved, *again} and len(bpy.data.meshes) == 5


def test_it_says_why_there_is_nobody(scene):
    sets.floor(30, 30)
    with pytest.raises(api.AuthoringError, match="no camera"):
        api.compose_for_camera()
    lens = camera(scene, rotation_euler=(np.pi, 0, 0))
    with pytest.raises(api.AuthoringError, match="sees no floor"):
        api.compose_for_camera()
    lens.data.type = "PANO"
    with pytest.raises(api.AuthoringError, match="panoramic"):
        api.compose_for_camera()
