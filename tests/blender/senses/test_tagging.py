import bpy
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.senses.profiles import (
    editable,
    read_profile,
    read_sets,
)
from ivihumans.ivihumans_addon.blender.pipeline.senses.tagging import held_values, remove_value
from ivihumans.ivihumans_addon.core.world.senses import SETS, Profile
from sets import box


@pytest.fixture
def pot(scene):
    return box("Pot", (0, 0, 0), (1, 1, 1))


def held(obj):
    return held_values(obj, read_sets(bpy.context.scene))


def test_an_object_holds_one_value_from_each_set(pot):
    api.tag(pot, smell="tea", loudness=40)
    api.tag(pot, smell="coffee", Smell_Strength=70, loudness=None)
    assert held(pot) == {"smell": "coffee", "smell_strength": 70}
    api.untag(pot)
    assert held(pot) == {}


@pytest.mark.parametrize("colour", ["blue", "#0000FF", (0, 0, 1), (0.0, 0.0, 1.0, 0.5)])
def test_colours(pot, colour):
    api.tag(pot, colour=colour)
    assert held(pot) == {"hue": 240, "saturation": 100, "brightness": 100, "luminance": 3}


def test_tagging_takes_the_colour_and_the_glow_of_materials(pot):
    material = bpy.data.materials.new("Green")
    material.use_nodes = True
    shader = material.node_tree.nodes["Principled BSDF"].inputs
    shader["Base Color"].default_value = shader["Emission Color"].default_value = (0, 0.214, 0, 1)
    pot.data.materials.append(material)
    pot.select_set(True)
    bpy.ops.ivihumans.tag_objects()
    assert held(pot) == {"hue": 120, "saturation": 100, "brightness": 50, "luminance": 6}
    shader["Emission Strength"].default_value = 30
    bpy.ops.ivihumans.fill_from_materials()
    assert held(pot)["luminance"] > 90


def test_colours_from_a_kit_with_one_texture_for_all(scene, test_data):
    hues = {}
    for name in ("tomato", "lettuce"):
        path = min((test_data / "kits" / "restaurant").rglob(f"*ingredient_{name}*.gl*"))
        bpy.ops.import_scene.gltf(filepath=str(path))
        api.tag(bpy.context.object, colour="material")
        hues[name] = held(bpy.context.object)["hue"]
    assert not 30 < hues["tomato"] < 335 and 55 < hues["lettuce"] < 170


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        ({"loudnes": 60}, "no property set 'loudnes'. Did you mean 'loudness'"),
        ({"smell": "tea", "loudness": "loud"}, "'Pot': loudness must be a finite number"),
        ({"loudness": float("nan")}, "finite number"),
        ({"smell": 3}, "must be text"),
        ({"colour": (255, 0, 0)}, "from 0 to 1"),
    ],
)
def test_a_bad_tag_is_refused_whole(pot, properties, message):
    with pytest.raises(api.AuthoringError, match=message):
        api.tag(pot, **properties)
    assert not pot.ivihumans_senses.smart and not pot.ivihumans_senses.holds


@pytest.mark.parametrize(
    "options",
    [
        {"angle": 120},
        {"weight": -1},
        {"walls": "STOP"},
        {"range": 3},
        {"rays_per_second": 100.5},
        {"sets": ["heat"]},
        {"heuristics": {"loud": 1}},
        {"heuristics": {"visual": (1, "MEDIAN")}},
        {"preset": "SONAR"},
    ],
)
def test_a_bad_sense_is_refused_whole(scene, options):
    with pytest.raises(api.AuthoringError):
        api.set_sense("Human", "Extra", **options)
    assert len(read_profile(scene, 0).senses) == 4


def test_keyframes_stay_with_their_value_when_another_is_removed(scene, pot):
    api.tag(pot, hue=10, loudness=30, frequency=200)
    api.key_tag(pot, 10, loudness=80)
    remove_value(pot, 0)
    scene.frame_set(10)
    assert held(pot) == {"loudness": 80, "frequency": 200}
    scene.frame_set(9)
    assert held(pot) == {"loudness": 30, "frequency": 200}


def test_the_shipped_senses_are_unchanged_by_being_stored(scene):
    def rounded(value):
        if hasattr(value, "__dataclass_fields__"):
            value = tuple(vars(value).values())
        if isinstance(value, tuple):
            return tuple(map(rounded, value))
        return round(value, 5) if isinstance(value, float) else value

    assert editable(scene).profiles
    assert rounded((read_sets(scene), read_profile(scene, 0))) == rounded((SETS, Profile()))


def test_a_set_cannot_take_the_name_of_another(scene, pot):
    api.tag(pot, hue=10, loudness=30)
    scene.ivihumans_senses.sets["hue"].name = "loudness"
    assert held(pot) == {"loudness 2": 10, "loudness": 30}
