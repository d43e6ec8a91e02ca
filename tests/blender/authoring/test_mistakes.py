"""Every mistake gets a message that names the object and the mend, and loses nothing."""

import bpy
import pytest
from ivihumans import api
from sets import box, floor


@pytest.fixture
def ana(scene):
    api.set_walkable(floor())
    api.add_key_location("Kitchen", (4, 0, 0))
    return api.add_agent("Ana", (-4, 0, 0), route=["Kitchen"])


def refused(match):
    with pytest.raises(api.AuthoringError, match=match):
        api.simulate(1)
    with pytest.raises(RuntimeError, match=match) as report:
        bpy.ops.ivihumans.simulate()
    assert "Traceback" not in str(report.value) and api.stored_take() is None


def test_no_ground(ana):
    api.set_walkable(bpy.data.objects["Floor"], False)
    refused("no ground.*Detect Ground")


def test_ground_too_small_for_anyone(scene, ana):
    scene.unit_settings.scale_length = 0.01
    refused("No ground has room.*Unit Scale")


def test_no_agents(ana):
    bpy.data.objects.remove(ana)
    refused("Add an agent")


def test_an_agent_off_the_ground(ana):
    ana.location.x = -9
    refused("'Ana' is off the ground. Move it")


def test_a_key_location_off_the_ground(ana):
    bpy.data.objects["Kitchen"].location.z = 5
    refused("'Kitchen' is off the ground. Move it")


def test_an_unreachable_key_location(ana):
    box("Wall", (0, -6, 0), (0.1, 6, 2))
    refused("'Ana' cannot reach 'Kitchen': no ground connects")


def test_a_key_location_behind_one_way_paint(ana):
    api.paint([(1, 0, 0), (0, 0, 0)], 6, "ONE_WAY")
    refused("'Ana' cannot reach 'Kitchen': one-way")


@pytest.mark.parametrize("how", ["data", "viewport", "panel"])
def test_a_deleted_key_location(ana, how):
    kitchen = bpy.data.objects["Kitchen"]
    bpy.context.view_layer.update()
    kitchen.select_set(True)
    bpy.context.view_layer.objects.active = kitchen
    {
        "data": lambda: bpy.data.objects.remove(kitchen),
        "viewport": bpy.ops.object.delete,
        "panel": bpy.ops.ivihumans.remove_marker,
    }[how]()
    refused("agent 'Ana' leads to 'Kitchen'.*remove the stop")
    api.add_key_location("Kitchen", (3, 0, 0))
    assert "arrived" in [event.kind for event in api.simulate(8).events]


def test_a_link_that_ends_in_the_air(ana):
    api.add_link("Up", (0, 0, 0), (3, 0, 4))
    refused("'Up' needs ground at both ends")


@pytest.mark.parametrize(
    ("call", "match"),
    [
        (lambda: api.add_agent("Bo", (0, float("nan"), 0)), "location of 'Bo'"),
        (lambda: api.add_agent("Bo", (0, 0, 0), speed=-1), "'Bo': speed must be"),
        (lambda: api.add_agent("", (0, 0, 0)), "name"),
        (lambda: api.add_agent("Bo", (0, 0, 0), route=[3]), "route lists"),
        (lambda: api.add_crowd("Fans", []), "'Fans'"),
        (lambda: api.add_key_location("Door", "here"), "location of 'Door'"),
        (lambda: api.add_key_location("Door", (0, 0, 0), radius=0), "radius must be"),
        (lambda: api.paint([], 1), "points"),
        (lambda: api.paint([(0, 0, 0)], 0), "radius"),
        (lambda: api.paint([(0, 0, 0)], 1, "SWIM"), "WALK"),
        (lambda: api.paint([(0, 0, 0)], 1, "ONE_WAY"), "direction"),
        (lambda: api.paint([(0, 0, 0), (1e7, 0, 0)], 1), "Cell Size"),
        (lambda: api.build_network(agent_radius=0), "agent_radius must be"),
        (lambda: api.build_network(max_slope=90), "max_slope must be"),
        (lambda: api.simulate(0), "more than 0"),
        (lambda: api.simulate(1e9), "at most"),
        (lambda: api.bake(), "Simulate first"),
    ],
)
def test_a_bad_argument_is_refused_and_adds_nothing(ana, call, match):
    before = set(bpy.data.objects)
    with pytest.raises(api.AuthoringError, match=match):
        call()
    assert set(bpy.data.objects) == before and api.simulate(0.2).names == ["Ana"]


def test_a_newer_scene_is_left_untouched(scene, ana):
    scene.ivihumans.format_version = 99
    refused("newer IViHumans")
    with pytest.raises(api.AuthoringError, match="newer"):
        api.add_agent("Bo", (0, 0, 0))
    assert scene.ivihumans.format_version == 99 and "Bo" not in bpy.data.objects


def test_a_damaged_take_is_reported_and_can_be_replaced(scene, ana, tmp_path):
    api.simulate(1)
    scene.ivihumans.take["data"] = scene.ivihumans.take["data"][:-300]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "cut.blend"))
    bpy.ops.wm.revert_mainfile()
    with pytest.raises(api.AuthoringError, match="damaged"):
        api.stored_take()
    assert api.simulate(1) is api.stored_take()
