"""The operators that edit the panels' lists, and those that copy them."""

import bpy
import pytest
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.objects import select_only
from ivihumans.operators.rows import LISTS, rows_of


@pytest.fixture
def ana(scene):
    """Active, with an action, and a story that has a line."""
    agent = api.add_agent("Ana", (0, 0, 0))
    api.set_action(agent, "Greet")
    select_only(bpy.context, agent)
    bpy.ops.ivihumans.add_story_row(rows="STORY_SCENES")
    return agent


@pytest.mark.parametrize("key", LISTS)
def test_rows_are_moved_and_removed_and_the_active_one_is_followed(ana, key):
    rows, do = rows_of(bpy.context, key), bpy.ops.ivihumans
    rows.items.clear()
    do.remove_row(rows=key)  # of none
    for name in "abc":
        rows.add(name=name)
    if LISTS[key].active:
        do.move_row(rows=key, by=1)  # past the end
        do.move_row(rows=key, by=-1)
        assert (rows.items.keys(), rows.index) == (["a", "c", "b"], 1)
    do.remove_row(rows=key, index=0)
    assert rows.items[rows.index].name == "c"
    do.remove_row(rows=key)
    assert (rows.items.keys(), rows.index) == (["b"], 0)


def test_a_copy_of_a_profile_has_its_needs_and_reactions(scene):
    api.add_profile("Guest", senses=["PREY"], capacity=3)
    api.add_need("Guest", "hunger", start=(10, 20))
    api.add_reaction("Guest", "FLEE", "danger")
    ana = api.add_agent("Ana", (0, 0, 0))
    api.set_profile(ana, "Guest")
    scene.ivihumans_senses.active_profile = 1
    bpy.ops.ivihumans.add_profile()
    copy = scene.ivihumans_senses.profiles["Guest 2"]
    assert (copy.capacity, [sense.shape for sense in copy.senses]) == (3, ["WIDE"])
    assert copy.conduct.needs["hunger"].start[:] == (10, 20)
    assert copy.conduct.reactions[0].trigger.name == "danger"
    assert ana.ivihumans_senses.profile == "Guest"


def test_changing_a_need_keeps_what_it_is_called(scene):
    api.add_profile("Guest")
    api.add_need("Guest", "hunger", feeling="peckish")
    api.add_need("Guest", "hunger", pressing=30)
    (need,) = scene.ivihumans_senses.profiles["Guest"].conduct.needs
    assert (need.feeling, need.pressing) == ("peckish", 30)


def test_only_an_agent_takes_a_route(scene):
    with pytest.raises(api.AuthoringError, match="'Floor' is not an agent"):
        api.set_route(sets.floor(), ["Door"])
