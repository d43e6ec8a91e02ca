"""Check Scene."""

import re

import bpy
import kits
import pytest
import sets
from faults import faulty_scene, sound_scene
from ivihumans import api
from ivihumans.ivihumans_addon import demos
from ivihumans.ivihumans_addon.blender.base.objects import why_unselectable
from ivihumans.operators.check import last_check


def messages():
    return [problem.message for problem in api.check_scene()]


def stored(struct):
    """Every property's value, and all that it holds."""
    values = {}
    for each in struct.bl_rna.properties[1:]:
        value = getattr(struct, each.identifier)
        if isinstance(value, bpy.types.PropertyGroup):
            value = stored(value)
        elif each.type == "COLLECTION":
            value = (
                [stored(row) for row in value]
                if isinstance(struct, bpy.types.PropertyGroup)
                else len(value)
            )
        elif each.type != "POINTER" and getattr(each, "is_array", False):
            value = str([part[:] if hasattr(part, "__len__") else part for part in value])
        # Blender works these two out, and leaves them stale while an object is disabled.
        if each.identifier not in ("matrix_world", "matrix_local"):
            values[each.identifier] = value
    return values


def everything(scene):
    bpy.context.view_layer.update()
    values = {("data", name): value for name, value in stored(bpy.data).items()}
    for block in (scene, *scene.objects):
        values |= {(block.name, name): value for name, value in stored(block).items()}
    return values | {(obj.name, "hidden"): obj.hide_get() for obj in scene.objects}


@pytest.mark.slow
def test_a_sound_scene_has_no_problem_before_or_after_its_take_and_bake(scene):
    sound_scene()
    assert messages() == []
    api.simulate(1)
    assert messages() == []
    api.bake()
    assert messages() == []


def test_each_of_many_mistakes_is_listed_once_with_its_object(scene):
    expected, problems = faulty_scene(), api.check_scene()
    for severity, words, obj in expected:
        found = [(each.severity, each.object) for each in problems if words in each.message]
        assert found == [(severity, obj)], words
    assert len(problems) == len(expected), [each.message for each in problems]
    assert [each.severity for each in problems] == sorted(each.severity for each in problems)


def test_a_run_still_stops_at_its_first_mistake_in_the_same_words(scene):
    faulty_scene()
    listed = messages()
    with pytest.raises(api.AuthoringError) as refusal:
        api.simulate(1)
    assert str(refusal.value) in listed


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_it_changes_nothing_not_even_a_pose_that_is_not_keyed(scene):
    faulty_scene()
    cart = sets.box("Cart", (3, 3, 0), (4, 4, 1))
    cart.keyframe_insert("location", frame=1)
    cart.hide_viewport = True
    scene.frame_set(17, subframe=0.5)
    cart.location.x += 1
    before = everything(scene)
    bpy.ops.ivihumans.check_scene()
    assert everything(scene) == before


@pytest.mark.slow
def test_it_does_not_take_in_a_bake_that_the_scene_does_not_list(scene):
    """As one that was appended."""
    sound_scene()
    api.bake(api.simulate(1))
    scene.ivihumans_bake.baked.clear()
    scene.ivihumans_bake.made.clear()
    before = everything(scene)
    bpy.ops.ivihumans.check_scene()
    assert everything(scene) == before


def test_an_untouched_scene_is_told_what_it_lacks_and_stays_untouched(scene):
    bpy.ops.ivihumans.check_scene()
    ground, nobody, camera = (row.message for row in last_check(scene))
    assert "no ground" in ground and "nobody to simulate" in nobody and "no camera" in camera
    assert scene.ivihumans.format_version == 0


def test_a_key_location_is_not_taken_for_the_mesh_of_its_name(scene):
    sound_scene()
    sets.box("Shed", (2, 2, 0), (3, 3, 2))
    place = api.add_key_location("Shed", (40, 0, 0))
    assert [problem.object for problem in api.check_scene()] == [place]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("the set", lambda: sets.box("Crate", (2, 2, 0), (3, 3, 1))),
        ("the paint", lambda: api.paint([(0, 3, 0)], 0.5, "BLOCK")),
        ("the places", lambda: api.add_key_location("Window", (0, 3, 0))),
        ("the agents", lambda: api.set_route(bpy.data.objects["Ana"], [])),
    ],
)
def test_a_take_is_stale_after_a_change_and_then_its_bake(scene, part, change):
    sound_scene()
    api.bake(api.simulate(0.5))
    change()
    (stale,) = messages()
    assert f"before a change to {part}." in stale
    api.simulate(0.5, seed=1)
    (stale,) = messages()
    assert stale.startswith("The bake is out of date")


def test_renaming_and_reopening_leave_a_take_current(scene, tmp_path):
    ana = sound_scene()
    api.add_agent("Bo", (0, 3, 0))
    sets.box("Crate", (2, 2, 0), (3, 3, 1))
    api.simulate(0.5)
    ana.name, bpy.data.objects["Crate"].name = "Zoe", "A Box"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert messages() == []


@pytest.mark.parametrize(
    ("size", "unit", "odd"), [(1, 1, False), (0.4, 1, True), (3, 1, True), (100, 0.01, False)]
)
def test_furniture_tells_a_set_that_is_not_life_size(scene, size, unit, odd):
    scene.unit_settings.scale_length = unit
    for name, height in (("chairRounded", 0.9), ("Kitchen_Table.001", 0.75), ("Table leg", 0.1)):
        sets.box(name, (0, 0, 0), (size, size, size * height))
    assert any("life-size" in message for message in messages()) == odd


@pytest.mark.parametrize(("build", "life_size"), [(kits.restaurant, 0.75), (kits.street, 5)])
def test_a_kit_is_not_life_size_as_it_comes(scene, test_data, build, life_size):
    build(test_data)
    assert not any("life-size" in message for message in messages())
    for obj in scene.objects:
        obj.scale = (1, 1, 1)
    (warning,) = (message for message in messages() if "life-size" in message)
    advised = float(re.search(r"by about ([\d.]+),", warning)[1])
    assert advised == pytest.approx(life_size, rel=0.3)


def test_an_action_whose_clip_fits_no_armature_would_stop_the_bake(scene):
    sound_scene()
    bell = sets.box("Bell", (2, 2, 0), (2.3, 2.3, 1))
    api.set_action(bell, "Ring", clip=bpy.data.actions.new("Tug"))
    ((severity, message, obj),) = api.check_scene()
    assert (severity, obj) == ("ERROR", bell) and "Action 'Tug' does not animate" in message


@pytest.mark.slow
def test_each_mistake_of_a_tennis_match_is_listed(scene):
    api.add_tennis()
    match = scene.ivihumans_tennis
    match.first_player = match.referee = match.ball = None
    match.court.scale *= 2
    errors = [each for each in api.check_scene() if each.severity == "ERROR"]
    for words in ("no first player", "no referee", "no ball", "true size"):
        assert [each.object for each in errors if words in each.message] == [match.court]


def test_a_lost_picture_and_an_empty_crowd_are_warned_of(scene):
    root = api.add_panorama("Yard", bpy.data.images.new("Yard", 64, 32))
    sound_scene()
    crowd = api.add_crowd("Few", [(1, 1, 0)])
    crowd.data.clear_geometry()
    root.ivihumans_panorama.image = None
    assert {(each.severity, each.object) for each in api.check_scene()} == {
        ("WARNING", root),
        ("WARNING", crowd),
    }


def test_a_row_selects_its_object_after_a_rename_and_says_when_it_is_gone(scene):
    sound_scene()
    cy = api.add_agent("Cy", (0, -30, 0))
    bpy.ops.ivihumans.check_scene()
    cy.name = "Cyril"
    bpy.ops.ivihumans.select_problem(index=0)
    assert bpy.context.selected_objects == [cy] == [bpy.context.active_object]
    bpy.data.objects.remove(cy)
    with pytest.raises(RuntimeError, match="no longer in the scene"):
        bpy.ops.ivihumans.select_problem(index=0)


def test_an_object_that_cannot_be_selected_says_why(scene):
    layer, store = bpy.context.view_layer, bpy.data.collections.new("Store")
    scene.collection.children.link(store)
    crate = sets.box("Crate", (0, 0, 0), (1, 1, 1), store)
    layer.update()
    assert why_unselectable(layer, crate) is None
    for owner, name, words in (
        (crate, "hide_select", "unselectable"),
        (store, "hide_viewport", "hidden collection 'Store'"),
        (crate, "hide_viewport", "is hidden"),
        (layer.layer_collection.children["Store"], "exclude", "excluded collection 'Store'"),
    ):
        setattr(owner, name, True)
        layer.update()
        assert words in why_unselectable(layer, crate)


@pytest.mark.slow
@pytest.mark.parametrize("name", demos.DEMOS)
def test_every_demo_checks_clean(scene, name):
    demos.build(name)
    assert [each for each in messages() if "voices are not installed" not in each] == []
