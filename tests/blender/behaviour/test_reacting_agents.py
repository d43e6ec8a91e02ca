import numpy as np
import pytest
import sets
from furnishings import chair, happened, position, room, snack, subjects
from ivihumans import api


def fire(x, y):
    obj = sets.box("Fire", (x - 0.3, y - 0.3, 0), (x + 0.3, y + 0.3, 1.2))
    api.make_smart(obj, "DANGER")
    return obj


@pytest.mark.slow
def test_a_reaction_interrupts_a_route_which_then_resumes(scene):
    room(20)
    api.set_state(api.add_agent("Juggler", (0, 4, 0)), performing=1)
    api.add_reaction("Human", "WATCH", "performing", distance=6, seconds=4, keep=1.5)
    api.add_key_location("End", (9, 0, 0))
    ana = api.add_agent("Ana", (-9, 0, 0), route=["End"])
    take = api.simulate(28)
    ((reacted, _),) = happened(take, "reacted to", "Ana")
    assert np.linalg.norm(take.positions[:, 0] - take.positions[:, 1], axis=1).min() < 2.6
    assert api.thought_at(ana, 24 * reacted + 12).doing == "watching Juggler"
    assert subjects(take, "arrived") == ["End"]


@pytest.mark.slow
def test_an_earlier_reaction_interrupts_a_later_and_both_give_way_to_the_script(scene):
    room(30)
    bell, statue = snack("Bell", 0, -8), snack("Statue", 0, 3)
    api.set_state(statue, odd=1)
    api.tag(bell, loudness=0)
    api.key_tag(bell, 72, loudness=90), api.key_tag(bell, 96, loudness=0)
    api.add_reaction("Human", "APPROACH", ("loudness", ">=", 70), seconds=1)
    api.add_reaction("Human", "WATCH", "odd", seconds=6, again_after=99)
    ana = api.add_agent("Ana", (-4, 0, 0))
    api.add_step(ana, "GO_TO", api.add_key_location("End", (8, -4, 0)))
    api.simulate(32)
    doings = [api.thought_at(ana, frame).doing for frame in range(2, 760, 3)]
    order = [each for n, each in enumerate(doings) if doings[n - 1 : n] != [each]]
    order = order[order.index("watching Statue") :]
    assert order == ["watching Statue", "approaching Bell", "watching Statue", "Go to End", ""]


@pytest.mark.slow
def test_it_flees_only_what_it_perceives(scene):
    room(24)
    fire(3, 0)
    api.add_reaction("Human", "FLEE", "danger")
    api.add_agent("Facing", (0, 1, 0), 0), api.add_agent("Turned", (0, -1, 0), np.pi)
    take = api.simulate(8)
    assert np.linalg.norm(position(take, "Facing", 8) - (3, 0, 0)) > 6
    assert position(take, "Turned", 8) == pytest.approx((0, -1, 0), abs=0.3)


@pytest.mark.slow
def test_an_alarm_goes_from_mouth_to_mouth_and_no_further(scene):
    api.set_walkable(sets.floor(160, 6))
    fire(-43, 0)
    api.add_key_location("Out", (75, 0, 0), exit=True)
    api.add_reaction("Human", "TELL", "danger", text="Fire!")
    api.add_reaction("Human", "LEAVE", "danger")
    # Hearing reaches 25 m.
    for name, x in (("Witness", -40), ("Second", -20), ("Third", 0), ("Apart", 40)):
        api.add_agent(name, (x, 0, 0), np.pi if name == "Witness" else 0)
    take = api.simulate(6)
    told = {e.agent: e.time for e in take.events if e.kind == "was told of"}
    assert list(told) == ["Second", "Third"] and told["Second"] < told["Third"]
    moved = take.positions[-1, :, 0] - take.positions[0, :, 0]
    assert dict(zip(take.names, moved > 3, strict=True)) == {
        name: name != "Apart" for name in take.names
    }


@pytest.mark.slow
def test_a_dropped_plate_turns_the_heads_of_those_who_hear_it(scene):
    api.set_walkable(sets.floor(80, 10))
    ana = api.add_agent("Ana", (0, 0, 0))
    api.add_step(ana, "USE", snack("Plate", 1, 0), action="Pick up")
    api.add_step(ana, "DROP", frame=96)
    api.add_reaction("Human", "WATCH", event="DROPPED", distance=100, seconds=3)
    chair("Chair", 3, -3)
    for name, at in (("Near", (0, 4, 0)), ("Seated", (3, -3, 0)), ("Far", (-35, 0, 0))):
        api.add_agent(name, at, np.pi / 2)
    take = api.simulate(7)
    plate, row = take.subjects.index("Plate"), 24 * 6
    looking = {name for n, name in enumerate(take.names) if take.tracks.target[row, n] == plate}
    assert {"Near", "Seated"} <= looking and "Far" not in looking
    assert take.tracks.posture[row, take.names.index("Seated")] == 3


@pytest.mark.slow
def test_a_hunter_catches_slower_prey(scene):
    room(16)
    api.add_profile("Hunter", senses=["PREDATOR"]), api.add_profile("Prey", senses=["PREY"])
    api.add_reaction("Hunter", "CHASE", "prey", speed=3.5)
    api.add_reaction("Prey", "FLEE", "hunter", speed=1.8)
    api.set_conduct("Hunter", idle="WANDER")
    wolf, hare = api.add_agent("Wolf", (-7, 0, 0)), api.add_agent("Hare", (2, 0, 0))
    api.set_profile(wolf, "Hunter"), api.set_profile(hare, "Prey")
    api.set_state(wolf, hunter=1), api.set_state(hare, prey=1)
    take = api.simulate(30)
    first = [happened(take, "reacted to", name)[0][0] for name in ("Wolf", "Hare")]
    assert first[0] < first[1] and subjects(take, "caught") == ["Hare"]


def test_chance_is_the_share_that_react_even_without_senses(scene):
    room(30)
    api.set_state(snack("Kite", 0.5, 0.5), odd=1)
    api.add_reaction("Human", "WATCH", "odd", chance=0.3, distance=50)
    grid = [(x - 9.5, y + 2, 0) for x in range(20) for y in range(10)]
    api.add_crowd("Crowd", grid, senses=False)
    assert 40 < len(happened(api.simulate(3), "reacted to")) < 80


@pytest.mark.slow
def test_onlookers_go_up_to_a_stage_that_they_cannot_climb(scene):
    room(24)
    api.set_walkable(sets.box("Stage", (-2, -2, 0), (2, 2, 0.7)))
    api.set_state(api.add_agent("Singer", (0, 0, 0.7)), performing=1)
    api.add_reaction("Human", "WATCH", "performing", keep=1)
    api.add_agent("Fan", (-10, 0, 0))
    assert position(api.simulate(9), "Fan", 9) == pytest.approx((-2.4, 0, 0), abs=0.35)
