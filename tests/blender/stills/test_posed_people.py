"""Posed people stand, stride and sit where they are put, on furniture that nobody has tagged."""

import bpy
import kits
import numpy as np
import pytest
import seats
import sets
from humanoids import humanoid
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.progress import finished
from ivihumans.ivihumans_addon.blender.features.stills.authoring import brushing
from posed import facing, points, velocities

pytestmark = pytest.mark.slow


@pytest.fixture
def floor(scene):
    return sets.floor(20, 20)


def brush(fill, *line, radius=0.5):
    bpy.context.scene.ivihumans_stills.fill = fill
    return finished(brushing(bpy.context, [np.array(line, float)], radius))


def underside(person, at):
    """The height of what is lowest over a place on a seat."""
    own = points(person)
    return own[(np.hypot(*(own[:, :2] - at[:2]).T) < 0.12) & (own[:, 2] > 0.25), 2].min()


@pytest.mark.parametrize("metres", [1.0, 0.01])
def test_a_walker_is_in_mid_stride_on_the_floor_and_moves_for_the_blur(scene, metres):
    scene.unit_settings.scale_length = metres
    sets.floor(20 / metres, 20 / metres, z=3 / metres)
    ana = api.add_posed_person("Ana", np.divide((1, 2, 3), metres), 0.0, "WALKING", "NOTHING")
    own, speeds = points(ana) * metres, velocities(ana) * metres
    shoes = own[:, 2] < 3.12
    assert abs(own[:, 2].min() - 3) < 0.01 and 1.45 < np.ptp(own[:, 2]) < 2
    assert np.ptp(own[shoes, 0]) > 0.55
    assert 0.9 < speeds[own[:, 2] > 4.3, 0].mean() < 1.6
    assert np.linalg.norm(speeds[own[:, 2].argmin()]) < 0.5, "a foot is planted"


def test_a_walker_on_stairs_has_each_foot_over_a_tread(floor):
    for step in range(10):
        sets.box("Step", (0.28 * step, -1, 0), (3, 1, 0.17 * (step + 1)))
    own = points(api.add_posed_person("Ana", (1.26, 0, 0.85), 0.0, "WALKING"))
    clearance = own[:, 2] - 0.17 * (np.floor((own[:, 0] - 0.02) / 0.28) + 1)
    assert -0.02 < clearance.min() < 0.02


@pytest.mark.parametrize("way", ["one mesh", "loose parts", "joined to the room"])
def test_a_click_on_a_chair_seats_someone_who_faces_as_it_does(floor, way):
    if way == "loose parts":
        parts = [seats.made("Part", [part], 1, 2, 130) for part in seats.CHAIR]
    else:
        parts = [seats.made("Chair", seats.CHAIR, 1, 2, 130)]
    if way == "joined to the room":
        parts.append(seats.made("Other", seats.CHAIR, 1.9, 2, 20))
        with bpy.context.temp_override(
            active_object=floor, selected_editable_objects=[floor, *parts]
        ):
            bpy.ops.object.join()
    (sitter,) = brush("MIXED", (1.05, 2, 0.46))
    assert abs(facing(sitter) - np.radians(40)) < 0.1
    assert abs(underside(sitter, np.array([1, 2])) - 0.46) < 0.05


def test_a_stroke_fills_the_seats_of_a_kit_and_no_table(scene, test_data):
    kits.restaurant(test_data)
    people = brush("SEATED", (-1.9, -3.4, 0), (1.9, -3.4, 0), radius=0.8)
    assert sorted(round(each.location.x * 2) / 2 for each in people) == [-1.5, 1.5]
    assert all(np.cos(facing(each)) * each.location.x < -1.2 for each in people)
    with pytest.raises(api.AuthoringError, match="no free seat"):
        brush("SEATED", (-1.9, -3.4, 0), (1.9, -3.4, 0), radius=0.8)


def test_nobody_is_cut_by_the_table_that_a_chair_is_tucked_under(floor):
    seats.made("Desk", seats.desk())
    seats.made("Chair", seats.CHAIR, 0, 0.3)
    with pytest.raises(api.AuthoringError, match="Pull it out"):
        brush("MIXED", (0, 0.3, 0.46))
    assert not api.posed_people()


def test_a_stroke_keeps_people_out_of_walls_and_each_other_and_walkers_follow_it(floor):
    sets.box("Wall", (-5, 0.3, 0), (5, 0.5, 3))
    walkers = brush("WALKING", (-3, 0, 0), (3, 0, 0), radius=0.8)
    assert len(walkers) >= 3 and all(abs(np.sin(facing(each))) < 0.45 for each in walkers)
    assert not any((abs(points(each)[:, 1] - 0.4) < 0.1).any() for each in walkers)
    ring = brush("TALKING", (0, -4, 0))
    assert sorted(each.ivihumans_still.doing for each in ring)[-2:] == ["LISTEN", "TALK"]
    for each in ring:
        assert (
            np.dot(
                (0, -4) - np.array(each.location.xy), (np.cos(facing(each)), np.sin(facing(each)))
            )
            > 0.5
        )


def test_someone_is_moved_reposed_and_swapped_and_keeps_the_artists_material(floor):
    seats.made("Sofa", seats.sofa(0.7), 3, 0, 90)
    ana = api.add_posed_person("Ana", (0, 0, 0))
    ana.data.materials[0] = own = bpy.data.materials.new("Velvet")
    before = points(ana)
    with pytest.raises(api.AuthoringError, match="no seat under 'Ana'"):
        api.repose_people(ana, "SEATED")
    assert np.array_equal(points(ana), before) and api.values_of(ana)["stance"] == "STANDING"
    ana.location = 3.1, 0, 0
    api.repose_people(ana, "SEATED", "NOTHING")
    bpy.context.view_layer.update()
    assert abs(facing(ana)) < 0.1 and ana.data.materials[0] == own
    assert abs(underside(ana, np.array(ana.location)) - 0.41) < 0.05
    look, meshes = ana["ivihumans_posed"], len(bpy.data.meshes)
    api.swap_people(ana)
    assert ana["ivihumans_posed"] != look and len(bpy.data.meshes) == meshes
    assert abs(underside(ana, np.array(ana.location)) - 0.41) < 0.05


def test_if_one_cannot_change_nobody_does(floor):
    seats.made("Chair", seats.CHAIR, 3, 0, 90)
    people = [api.add_posed_person(name, (x, 0, 0)) for name, x in (("Ana", 3), ("Ben", 0))]
    before = (
        [(points(each).tobytes(), api.values_of(each)) for each in people],
        len(bpy.data.meshes),
    )
    with pytest.raises(api.AuthoringError, match="'Ben'"):
        api.repose_people(people, "SEATED")
    after = [(points(each).tobytes(), api.values_of(each)) for each in people], len(bpy.data.meshes)
    assert after == before


def test_every_activity_is_shown_or_refused_with_its_cause(floor):
    seats.made("Chair", seats.CHAIR, 3, 0)
    ana, ben = (
        api.add_posed_person(*each)
        for each in (("Ana", (0, 0, 0)), ("Ben", (3, 0, 0), 0, "SEATED"))
    )
    shapes = set()
    for each in ana.ivihumans_still.bl_rna.properties["doing"].enum_items:
        try:
            api.change(person := ana, doing=each.identifier)
        except api.AuthoringError as error:
            assert "who sits" in str(error) or "no wall" in str(error)
            api.change(person := ben, doing=each.identifier)
        assert -0.04 < points(person)[:, 2].min() < 0.04, each.name
        shapes.add(points(person).round(2).tobytes())
    assert len(shapes) >= len(ana.ivihumans_still.bl_rna.properties["doing"].enum_items) - 3


def test_the_authors_character_is_posed_and_left_as_it_was(floor):
    rig = humanoid()
    like = api.add_agent("Model", (5, 5, 0))
    api.set_rig(like, rig)
    bpy.context.scene.ivihumans_stills.like, objects = like, len(bpy.data.objects)
    own = points(api.add_posed_person("Ana", (-3, 0, 0), np.pi / 2, "WALKING", "PHONE"))
    assert abs(own[:, 2].min()) < 0.02 and np.ptp(own[:, 0]) < 0.8 < np.ptp(own[:, 1]) + 0.2
    assert len(bpy.data.objects) == objects + 1 and not rig.animation_data


def test_agents_walk_round_posed_people_who_outlast_the_bake(floor):
    api.set_walkable(floor)
    ana = api.add_posed_person("Ana", (0, 0, 0), doing="NOTHING")
    before = points(ana)
    api.add_agent("Ben", (-2, 0, 0), route=[api.add_key_location("Door", (2, 0, 0))])
    way = api.simulate(4).positions[:, 0]
    assert way[-1, 0] > 1.5 and np.hypot(*way[:, :2].T).min() > 0.3
    api.bake()
    api.clear_bake()
    assert np.array_equal(points(ana), before) and all(ana.data.materials)
