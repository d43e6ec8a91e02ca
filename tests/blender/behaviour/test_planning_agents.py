import bpy
import numpy as np
import pytest
import sets
from furnishings import (
    chair,
    happened,
    hungry,
    machine,
    open_claims,
    position,
    problems,
    room,
    simulate_with,
    snack,
    subjects,
    table,
)
from ivihumans import api


@pytest.mark.slow
def test_it_finds_food_by_smell_and_says_why(scene):
    room()
    api.tag(snack("Slice", -4, 0), smell="pizza", smell_strength=90)
    ana = hungry()
    take = api.simulate(16)
    assert subjects(take, "ate") == ["Slice"] and not problems(take) and not open_claims(take)
    assert str(api.thought_at(ana, 60)).startswith("hungry; smelt pizza at 0:0")
    assert api.thought_at(ana, 60).doing == "going to Slice"
    assert api.thought_at(ana, 60).plan == ("Eat: Slice",)


@pytest.mark.slow
def test_it_explores_for_what_it_does_not_know_of(scene):
    room()
    sets.box("Screen", (2, -7, 0), (2.1, 4, 2.5))
    snack("Hidden", 4, -5)
    ana = hungry(heading=np.pi)
    take = api.simulate(90)
    (ate, _), (saw, _) = happened(take, "ate")[0], happened(take, "saw")[0]
    assert api.thought_at(ana, 24).doing == "exploring"
    assert 3 < saw < ate


@pytest.mark.slow
def test_it_goes_to_where_a_thing_was_finds_out_and_plans_again(scene):
    room(20)
    sets.box("Screen", (1, -3, 0), (1.1, 3, 2.5))
    near, _ = snack("Near", 3, 0), snack("Far", -9, 9)
    api.set_conduct("Human", knows_set=True)
    hungry()
    take = simulate_with(40, {0.5: lambda: bpy.data.objects.remove(near)})
    ((missed, what),) = happened(take, "missed")
    assert what == "Near" and position(take, "Ana", missed)[0] > 0.7
    assert subjects(take, "ate") == ["Far"]


@pytest.mark.slow
def test_actions_are_chained_through_their_preconditions(scene):
    room()
    counter = sets.box("Counter", (2, -1, 0), (2.6, 1, 1))
    api.make_smart(counter, "COUNTER")
    meal = snack("Meal", 2, 3)
    table("Table", -1, 3)
    chair("Chair", -1, 3.6)
    api.set_action(meal, "Pick up", conditions=["ordered"])
    api.set_action(meal, "Eat", conditions=["seated", "object.portions"], duration=3)
    api.add_key_location("Out", (-5, -3, 0), exit=True)
    api.set_conduct("Human", idle="LEAVE")
    hungry(at=(-3, -1, 0), heading=0.7)
    take = api.simulate(50)
    kinds = ("used", "picked up", "sat", "ate", "rose from", "left")
    assert [e.kind for e in take.events if e.kind in kinds] == list(kinds)
    assert not problems(take) and not open_claims(take)


@pytest.mark.slow
def test_a_busy_machine_forms_a_line_that_is_served_in_order(scene):
    room()
    machine("Machine", 0, 5)
    for number in range(5):
        hungry(f"P{number}", (number - 2, -0.4 * number, 0), np.pi / 2, "thirst")
    api.set_conduct("Human", idle="LEAVE")
    api.add_key_location("Out", (5, 3, 0), exit=True)
    take = api.simulate(50)
    queued = [e.agent for e in take.events if e.kind == "queued at"]
    served = [(e.time, e.agent) for e in take.events if e.kind == "used"]
    assert len(queued) == 4 and [agent for _, agent in served[1:]] == queued
    assert np.diff([time for time, _ in served]).min() > 3.4 and not open_claims(take)


@pytest.mark.slow
def test_a_busy_seat_sends_the_next_elsewhere(scene):
    room()
    chair("Near", 0, 3), chair("Far", 3, 5)
    hungry("Ana", (0, 1, 0), np.pi / 2, "tiredness")
    hungry("Ben", (-0.5, -2, 0), np.pi / 2, "tiredness")
    take = api.simulate(15)
    assert subjects(take, "sat", "Ana") == ["Near"] and subjects(take, "sat", "Ben") == ["Far"]


@pytest.mark.slow
def test_a_goal_is_reached_by_repeating_an_action_elsewhere(scene):
    room()
    for number, y in enumerate((-4, 0, 4)):
        statue = sets.box(f"Statue {number}", (4, y, 0), (4.5, y + 0.5, 1.6))
        api.make_smart(statue, "EXHIBIT")
        api.set_action(statue, "Look at", duration=1)
    api.add_goal("Human", ("exhibits seen", ">=", 2))
    api.add_agent("Ana", (-3, 0, 0))
    viewed = subjects(api.simulate(30), "viewed")
    assert len(viewed) == len(set(viewed)) == 2


def test_each_agent_draws_its_own_need_and_pace(scene):
    room(30)
    api.add_key_location("End", (14, 0, 0), radius=6)
    api.set_conduct("Human", pace=(0.6, 1.4))
    api.add_crowd("Crowd", [(-12, 2 * n - 5, 0) for n in range(6)], route=["End"], senses=False)
    take = api.simulate(6)
    speeds = np.linalg.norm(take.positions[-1] - take.positions[-25], axis=1)
    assert 0.6 * 1.3 < speeds.min() < speeds.max() - 0.3 and speeds.max() < 1.4 * 1.36


@pytest.mark.slow
def test_someone_who_starts_on_a_seat_starts_seated(scene):
    room()
    table("Table", 0, 0), chair("Chair", 0, 0.6)
    api.add_agent("Ana", (0, 0.6, 0))
    take = api.simulate(30)
    assert (take.tracks.posture == 3).all() and list(open_claims(take).values()) == ["Ana"]


class TestMistakes:
    """Each is reported by name, and the run goes on."""

    @pytest.mark.slow
    def test_a_goal_that_nothing_satisfies(self, scene):
        room()
        snack("Pie", 3, 0)
        api.add_need("Human", "thirst", start=100)
        hungry()
        take = api.simulate(15)
        (problem,) = problems(take)
        assert "need 'thirst' of profile 'Human'" in problem and subjects(take, "ate") == ["Pie"]

    def test_circular_preconditions(self, scene):
        room()
        safe, drawer = (
            sets.box("Safe", (3, 0, 0), (4, 1, 1)),
            sets.box("Desk", (3, 3, 0), (4, 4, 1)),
        )
        api.set_action(safe, "Unlock", conditions=["key"], effects=["code"])
        api.set_action(drawer, "Search", conditions=["code"], effects=["key"])
        api.add_goal("Human", "code")
        api.add_agent("Ana", (0, 0, 0))
        (problem,) = problems(api.simulate(2))
        assert "circle: 'Unlock' of 'Safe', which needs 'Search' of 'Desk'" in problem

    @pytest.mark.slow
    def test_a_slot_off_the_ground(self, scene):
        room()
        broken = machine("Broken", 2, 0)
        machine("Sound", 5, 3)
        api.set_action(broken, "Buy a drink", slots=[(2, 0, 3, 0)])
        hungry(need="thirst")
        take = api.simulate(20)
        (problem,) = problems(take)
        assert problem.startswith("Slot 1 of 'Buy a drink' on 'Broken' is off the ground")
        assert subjects(take, "used") == ["Sound"]

    @pytest.mark.slow
    @pytest.mark.parametrize("make, need", [(chair, "tiredness"), (snack, "hunger")])
    def test_an_object_deleted_in_use(self, scene, make, need):
        room()
        first, _ = make("First", 0, 2), make("Second", 3, 4)
        hungry(heading=np.pi / 2, need=need)
        take = simulate_with(25, {6.0: lambda: bpy.data.objects.remove(first)})
        assert problems(take) == ["'First' was deleted while 'Ana' was using it."]
        assert "Second" in subjects(take, "sat") + subjects(take, "ate")
        assert all(name != "First" for name, _ in open_claims(take))
