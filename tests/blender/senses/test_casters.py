import bpy
import numpy as np
import pytest
from ivihumans.ivihumans_addon.blender.pipeline.agents.authoring import new_agent, new_crowd
from ivihumans.ivihumans_addon.blender.pipeline.scenery.reading import read_scenery
from ivihumans.ivihumans_addon.blender.pipeline.senses.casters import choose_caster
from ivihumans.ivihumans_addon.blender.pipeline.senses.scene_caster import SceneCaster
from ivihumans.ivihumans_addon.blender.pipeline.senses.tagging import tag
from ivihumans.ivihumans_addon.core.perception.embree import EmbreeCaster
from ivihumans.ivihumans_addon.core.world.stage import Stage
from sets import box, floor


def casters():
    reading = read_scenery(bpy.context)
    stage = Stage(reading.scenery)
    return reading, SceneCaster(reading, stage), EmbreeCaster(stage)


def ahead(reading, caster):
    """The name of what a ray along +X hits, how far away, and the names of the panes before it."""
    hits = caster.cast(np.array([[0.0, 0.01, 1.02]]), np.array([[1.0, 0, 0]]), np.array([20.0]))
    names = [thing.name for thing in reading.scenery.things] + [None]
    return names[hits.thing[0]], round(hits.distance[0], 3), {names[t] for t in hits.panes.thing}


def instanced(obj):
    collection = bpy.data.collections.new("Kit")
    bpy.context.scene.collection.objects.unlink(obj)
    collection.objects.link(obj)
    empty = bpy.data.objects.new("Instance", None)
    empty.instance_type, empty.instance_collection = "COLLECTION", collection
    bpy.context.scene.collection.objects.link(empty)
    return empty


def unshown_modifier(obj):
    obj.modifiers.new("Mask", "MASK").show_render = False


HIDES = {
    "plain": lambda wall: None,
    "hidden in the viewport": lambda wall: wall.hide_set(True),
    "disabled in the viewport": lambda wall: setattr(wall, "hide_viewport", True),
    "shown as bounds": lambda wall: setattr(wall, "display_type", "BOUNDS"),
    "shown as wire": lambda wall: setattr(wall, "display_type", "WIRE"),
    "unselectable": lambda wall: setattr(wall, "hide_select", True),
    "mirrored": lambda wall: setattr(wall, "scale", (-1, 1, 1)),
    "masked in the viewport": unshown_modifier,
    "instanced": instanced,
    "instanced, shown as bounds": lambda wall: setattr(instanced(wall), "display_type", "BOUNDS"),
}
DOES_NOT_HIDE = {
    "not rendered": lambda wall: setattr(wall, "hide_render", True),
    "a bake": lambda wall: wall.__setitem__("ivihumans_baked", True),
    "instanced, not rendered": lambda wall: setattr(instanced(wall), "hide_render", True),
}


@pytest.mark.parametrize("case", [*HIDES, *DOES_NOT_HIDE])
def test_both_casters_see_what_a_render_shows(scene, case):
    box("Sign", (5, -1, 0), (6, 1, 2))
    (HIDES | DOES_NOT_HIDE)[case](box("Wall", (2, -1, 0), (3, 1, 2)))
    reading, *both = casters()
    for caster in both:
        assert ahead(reading, caster)[1] == (2.0 if case in HIDES else 5.0), type(caster)


def test_a_wall_hidden_during_a_run_still_hides(scene):
    wall = box("Wall", (2, -1, 0), (3, 1, 2))
    reading, caster, _ = casters()
    assert ahead(reading, caster)[0] == "Wall"
    wall.hide_set(True)
    assert ahead(reading, caster)[0] == "Wall"


def test_glass_is_reported_and_hides_nothing(scene):
    box("Sign", (5, -1, 0), (6, 1, 2))
    for name, x in (("Window", 1), ("Glass", 3), ("Behind", 8)):
        tag(box(name, (x, -1, 0), (x + 0.1, 1, 2)), see_through=True)
    reading, *both = casters()
    for caster in both:
        assert ahead(reading, caster) == ("Sign", 5.0, {"Window", "Glass"})


@pytest.mark.parametrize(("unit", "far"), [(1.0, 0.0), (0.01, 0.0), (1.0, 5000.0)])
def test_the_casters_agree(scene, unit, far):
    scene.unit_settings.scale_length = unit
    random = np.random.default_rng(4)
    floor(30, 30)
    for number in range(24):
        place = (*random.uniform(-8, 8, 2), random.uniform(0.3, 2))
        add = (bpy.ops.mesh.primitive_monkey_add, bpy.ops.object.text_add)[number % 6 == 0]
        add(location=place, rotation=random.uniform(0, 6, 3))
        if number % 5 == 1:
            tag(bpy.context.object, see_through=True)
    kit = instanced(box("Crate", (0, 0, 0), (1, 1, 1)))
    for number in range(4):
        scene.collection.objects.link(copy := kit.copy())
        copy.location = (2 * number - 4, 3, 0.1)
    for obj in scene.objects:
        obj.location = np.add(obj.location, (far, 0, 0)) / unit
        obj.scale *= 1 / unit
    _, reference, embree = casters()
    origins = random.uniform((far - 8, -8, 0.5), (far + 8, 8, 2), (6000, 3))
    directions = random.normal(size=(6000, 3)) * (1, 1, 0.3)
    directions /= np.linalg.norm(directions, axis=1)[:, None]
    one, other = (c.cast(origins, directions, np.full(6000, 15.0)) for c in (reference, embree))
    assert len(set(one.thing)) > 20
    assert (
        np.mean((one.thing == other.thing) & (abs(one.distance - other.distance) < 0.02)) >= 0.999
    )
    panes = [set(zip(hits.panes.ray, hits.panes.thing, strict=True)) for hits in (one, other)]
    assert len(panes[0]) > 50 and len(panes[0] ^ panes[1]) <= 6


def test_auto_goes_by_counts(scene):
    floor()
    new_agent(scene, "Ana", (0, 0, 0), 0.0)
    assert choose_caster(bpy.context).caster == "SCENE"
    crowd = new_crowd(scene, "Crowd", [(x, 1, 0) for x in range(5)], 0.0)
    assert choose_caster(bpy.context) == ("EMBREE", "over 5 agents with senses")
    crowd.ivihumans.agent.senses = False
    assert choose_caster(bpy.context).caster == "SCENE"
    for number in range(40):
        box("Box", (number, 0, 0), (number + 0.5, 1, 1))
    assert choose_caster(bpy.context) == ("EMBREE", "over 40 objects")
    scene.ivihumans_senses.caster = "SCENE"
    assert choose_caster(bpy.context).caster == "SCENE"
