"""Contact for two: where they meet, who is busy or refuses, and what the baked bodies do."""

import bpy
import contacts
import numpy as np
import pytest
import sets
from contacts import gestures
from furnishings import chair, happened, position, problems, room, snack, subjects
from ivihumans import api
from ivihumans.ivihumans_addon import demos
from ivihumans.ivihumans_addon.core.actions.action import State
from ivihumans.ivihumans_addon.core.actions.record import actions_of
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from shoots import replay_from

pytestmark = pytest.mark.slow
SHOOK = "shook hands with"


@pytest.fixture
def pair(scene):
    room()
    return person("Ana", -3, 0), person("Ben", 3, 0, np.pi)


def person(name, x, y, heading=0.0, z=0.0, **options):
    return api.add_agent(name, (x, y, z), heading, **{"height": 1.75, "senses": False} | options)


def places(take, kind=SHOOK, names=("Ana", "Ben")):
    """Where they have come to rest, just after their touch."""
    ((time, _),) = happened(take, kind, names[0])
    return np.array([position(take, name, time + 0.8) for name in names])


def offers(take):
    return [action for action in actions_of(take) if len(action.actors) > 1]


@pytest.mark.parametrize(("where", "x"), [("HALFWAY", 0), ("THERE", 2.6), ("HERE", -2.6)])
def test_they_meet_where_the_author_says(pair, where, x):
    api.add_step(pair[0], "SHAKE_HANDS", pair[1], parameters={"meet": where})
    ends = places(api.simulate(7))
    assert ends[:, 0].mean() == pytest.approx(x, abs=0.1)
    assert np.linalg.norm(ends[0] - ends[1]) == pytest.approx(0.84, abs=0.03)


@pytest.mark.parametrize("between", ["table", "wall", "bystander"])
def test_the_spot_is_clear_of_what_stands_halfway(pair, between):
    half = {"table": (0.8, 0.8, 0.75), "wall": (0.05, 2, 2.5), "bystander": (0.2, 0.2, 0)}[between]
    if between == "bystander":
        person("Cy", 0, 0)
    else:
        sets.box(between, (-half[0], -half[1], 0), half)
    api.add_step(pair[0], "HUG", pair[1])
    ends = places(take := api.simulate(7), "hugged")
    outside = np.maximum(np.abs(np.linspace(*ends, 5)[:, :2]) - half[:2], 0)
    assert np.linalg.norm(outside, axis=1).min() > 0.35 and not problems(take)


@pytest.mark.parametrize(("height", "shakes"), [(0.95, True), (2.5, False)])
def test_hands_go_over_a_counter_and_not_through_a_wall(pair, height, shakes):
    sets.box("Counter", (-0.25, -7, 0), (0.25, 7, height))
    api.add_step(pair[0], "SHAKE_HANDS", pair[1])
    take = api.simulate(6)
    if shakes:
        assert gestures(take, "SHAKE_HANDS")[0].points[0, 2] > height + 0.1
    else:
        assert "cannot get near enough to 'Ben'" in problems(take)[0]


def test_a_sitter_stays_for_a_handshake_and_gets_up_for_a_hug(scene):
    room()
    chair("Chair", 1, 0, turn=-90)
    ana, ben = person("Ana", 3, 0), person("Ben", 1, 0, z=0.45)
    api.add_step(ana, "SHAKE_HANDS", ben), api.add_step(ana, "HUG", ben)
    take = api.simulate(12)
    times = [happened(take, kind, "Ben")[0][0] for kind in (SHOOK, "hugged")]
    postures = take.tracks.posture[take.tracks.rows(np.array(times)), 1]
    assert postures.tolist() == [Posture.SEATED, Posture.ON_FOOT]
    assert places(take)[0, 0] < 1, "she has come round from behind him"


def test_two_who_sit_at_a_table_shake_hands_across_it(scene):
    room()
    sets.box("Table", (-0.3, -0.6, 0.7), (0.3, 0.6, 0.75))
    chair("West", -0.6, 0, turn=90), chair("East", 0.6, 0, turn=-90)
    ana, ben = person("Ana", -0.6, 0, z=0.45), person("Ben", 0.6, 0, z=0.45)
    api.add_step(ana, "SHAKE_HANDS", ben)
    api.bake(take := api.simulate(3))
    contacts.go_to(happened(take, SHOOK)[0][0] + 0.6)
    rigs = contacts.rigs_of(take).values()
    assert (take.tracks.posture == Posture.SEATED).all() and contacts.palm_gap(*rigs)[0] < 0.02
    assert min(contacts.palm(rig)[0].z for rig in rigs) > 0.8


def test_someone_in_a_wheelchair_shakes_hands_but_cannot_get_up_to_hug(pair):
    ana, ben = pair
    api.set_aids(ben, kind="WHEELCHAIR")
    api.add_step(ana, "HUG", ben), api.add_step(ana, "SHAKE_HANDS", ben)
    api.bake(take := api.simulate(7))
    contacts.go_to(happened(take, SHOOK)[0][0] + 0.3)
    rigs = contacts.rigs_of(take).values()
    assert contacts.palm_gap(*rigs)[0] < 0.02 and contacts.gaze_error(*rigs) < 10
    assert "'Ben' cannot stand up for it." in problems(take)[0]


@pytest.mark.parametrize("how", ["always", "once"])
def test_a_refusal_is_shown_and_reported(pair, how):
    ana, ben = pair
    api.set_refusals(ben, ["HUG", "SHAKE_HANDS"] if how == "always" else ["HUG"])
    api.add_step(ana, "SHAKE_HANDS", ben, parameters={"refused": how == "once"})
    api.add_step(ana, "HIGH_FIVE", ben)
    take = api.simulate(10)
    assert [each.state for each in offers(take)] == [State.REFUSED, State.DONE]
    (offer,), (no,) = gestures(take, "SHAKE_HANDS"), gestures(take, "SHAKE_HEAD")
    assert (offer.agent, no.agent) == (0, 1) and offer.phases.perform < no.phases.perform
    assert np.linalg.norm(position(take, "Ben", no.phases.end) - (3, 0, 0)) < 0.1
    assert subjects(take, "refused", "Ben") == ["Ana"] and not happened(take, SHOOK)
    assert "'Ben' refused." in problems(take)[0]


def test_only_a_verb_for_two_can_be_refused(pair):
    with pytest.raises(api.AuthoringError, match="'WAVE' cannot be refused"):
        api.set_refusals(pair[0], ["WAVE"])


@pytest.mark.parametrize("patience", [20.0, 1.0])
def test_someone_busy_is_waited_for(pair, patience):
    ana, ben = pair
    api.add_step(ben, "WAIT", seconds=3, busy=True)
    api.add_step(ana, "SHAKE_HANDS", ben, parameters={"patience": patience})
    take = api.simulate(7)
    assert subjects(take, "waited for", "Ana") == ["Ben"]
    assert position(take, "Ben", 2.9)[0] == pytest.approx(3)
    assert bool(happened(take, SHOOK)) == (patience > 3)
    assert ["'Ben' is busy." in each for each in problems(take)] == [True] * (patience < 3)


def test_a_third_waits_its_turn_and_two_who_greet_each_other_do_so_once(pair):
    for one, other in (pair, pair[::-1], (person("Cy", 0, 2.5), pair[1])):
        api.add_step(one, "SHAKE_HANDS", other, busy=True)
    take = api.simulate(9)
    assert subjects(take, SHOOK, "Ben") == ["Ana", "Cy"] and not problems(take)
    assert [each.state for each in offers(take)] == [State.DONE] * 3


def test_an_order_cuts_a_hug_short_and_both_walk_on(pair):
    ana, ben = pair
    api.add_step(ana, "HUG", ben)
    api.add_step(ana, "GO_TO", api.add_key_location("Back", (-3, 0, 0), 0.2))
    with api.start_run(9) as run:
        run.advance(4)
        run.guide(ben, "GO_TO", (3, 0, 0))
    assert np.abs(run.take.positions[-1, :, 0]) == pytest.approx((3, 3), abs=0.3)
    assert max(each.phases.end for each in gestures(run.take, "HUG")) < 4.7


def test_simulating_from_any_frame_shakes_hands_once_and_keeps_hands_held(pair):
    ana, ben = pair
    api.add_step(ana, "SHAKE_HANDS", ben), api.add_step(ana, "HOLD_HANDS", ben)
    api.add_step(ana, "GO_TO", api.add_key_location("Away", (0, 6, 0), 0.2))
    ((moment, _),) = happened(api.simulate(14), SHOOK, "Ana")
    api.keep_take("Old")
    for time in (moment - 1.2, moment - 0.3, moment + 0.5, moment + 2.2, moment + 6):
        api.switch_take("Old")
        take = replay_from(round(24 * time), 14)
        assert len(happened(take, SHOOK)) == 2 and not problems(take), time
        assert len([g for g in gestures(take, "HOLD_HANDS") if g.phases.end > 14]) == 2, time
        assert np.linalg.norm(take.positions[-1] - (0, 6, 0), axis=1).max() < 1, time


def test_a_screenplay_has_two_speakers_meet_before_the_next_line(pair):
    api.set_screenplay(
        "Scene: Hall\nAna: {shake hands with Ben} Welcome.\nBen: {hug Ana | refused: yes} Oh."
    )
    api.set_planning(enabled=False)
    take = api.simulate(16)
    assert [each.state for each in offers(take)] == [State.DONE, State.REFUSED]
    assert happened(take, SHOOK)[0][0] < happened(take, "said", "Ben")[0][0]
    assert ["'Ana' refused." in each for each in problems(take)] == [True]


def test_a_timed_gesture_takes_a_hand_along_a_route_and_lets_go(scene):
    room(30)
    ana = person("Ana", -6, 0, route=[api.add_key_location("Far", (14, 0, 0))])
    api.add_gesture(ana, "HOLD_HANDS", 0.5, 5, target=person("Ben", -3, -1))
    take = api.simulate(13)
    _, start, _, end = gestures(take, "HOLD_HANDS")[0].phases
    beside = [position(take, "Ben", t) - position(take, "Ana", t) for t in (end - 2, end - 1, 13)]
    assert end - start == pytest.approx(5.5, abs=0.2)
    assert np.abs(np.abs(beside[:2]) - (0, 0.58, 0)).max() < 0.1 and beside[2][0] < -2


@pytest.mark.parametrize(("share", "least", "most"), [(0.0, 0, 0), (0.5, 4, 12), (1.0, 16, 16)])
def test_a_share_of_a_crowds_couples_hold_hands(scene, share, least, most):
    room(20)
    api.populate("Park", None, 32, couples=1, hand_in_hand=share, senses=False)
    assert least <= len(gestures(api.simulate(1), "HOLD_HANDS")) / 2 <= most


def test_a_parent_in_a_crowd_holds_a_childs_hand_on_the_rigs(scene):
    room(40)
    far = api.add_key_location("Far", (18, 0, 0))
    options = {"families": 1, "hand_in_hand": 1, "senses": False, "heading": 0.0, "route": [far]}
    api.populate("Family", (0, 0, 0), 3, **options)
    api.bake(take := api.simulate(6))
    parent, child = gestures(take, "HOLD_HANDS")
    assert take.heights[child.agent] < 1.45 < take.heights[parent.agent]
    contacts.go_to(5.9)
    rigs = [contacts.rigs_of(take)[take.names[each.agent]] for each in (parent, child)]
    assert contacts.palm_gap(*rigs, ("left", "right"))[0] < 0.02


def test_a_crowd_aimed_at_itself_greets_its_own(scene):
    room(10)
    api.set_activity(guests := api.populate("Guests", None, 6, senses=False), "HIGH_FIVE", guests)
    take = api.simulate(10)
    assert len({e.agent for e in take.events if e.kind == "high-fived"}) >= 5 and not problems(take)


def test_palms_meet_and_eyes_too_whatever_the_heights(scene):
    cases = [
        ("SHAKE_HANDS", 1.92, 1.1, False),
        ("SHAKE_HANDS", 1.8, 1.65, True),
        ("HIGH_FIVE", 1.1, 1.92, False),
        ("HAND_OVER", 1.58, 1.9, True),
        ("HOLD_HANDS", 1.6, 1.85, False),
    ]
    contacts.stage_pairs(cases)
    api.bake(take := api.simulate(8))
    for lane, case in enumerate(cases):
        gap, gaze = contacts.measure_lane(take, lane, case[0], samples=2)
        assert gap < 0.02 and not gaze > 10, case


def test_hugging_bodies_touch_and_keep_out_of_each_other(scene):
    contacts.stage_pairs([("HUG", 1.75, 1.7, False), ("HUG", 1.9, 1.1, False)])
    api.bake(take := api.simulate(8))
    for lane in range(2):
        assert contacts.measure_lane(take, lane, "HUG", samples=1)[0] < 0.03
        one, other = (contacts.rigs_of(take)[f"{who}{lane}"] for who in "AB")
        chest, theirs = (contacts.joint(rig, "chest") for rig in (one, other))
        assert (chest - theirs).xy.length < 0.36
        assert contacts.tree_of(other).find_nearest(contacts.palm(one)[0])[3] < 0.06
    assert contacts.joint(one, "right_lower_leg").z < 0.1, "the adult kneels to the child"


def test_a_handshake_has_the_captured_ones_times_and_distances(scene, test_data):
    contacts.stage_pairs([("SHAKE_HANDS", 1.72, 1.75, False)])
    api.bake(take := api.simulate(4))
    assert contacts.baked_handshake(take) == pytest.approx(
        contacts.captured_handshake(test_data), rel=0.25
    )


def test_what_is_carried_goes_in_the_left_hand_and_a_partner_is_baked_too(pair):
    ana, ben = pair
    api.add_step(ana, "PICK_UP", bun := snack("Bun", -3, 1))
    api.add_step(ana, "SHAKE_HANDS", ben)
    api.bake(take := api.simulate(8), agents=[ana])
    contacts.go_to(happened(take, SHOOK)[0][0] + 0.6)
    rigs = contacts.rigs_of(take)
    assert contacts.palm_gap(rigs["Ana"], rigs["Ben"])[0] < 0.02
    assert (bun.matrix_world.translation - contacts.palm(rigs["Ana"], "left")[0]).length < 0.2


@pytest.mark.parametrize("screened", [False, True])
def test_in_the_demo_a_third_waves_only_if_she_sees_the_handshake(scene, screened):
    demos.build("meeting")
    if screened:
        sets.box("Screen", (-4.4, 2.68, 0), (-1.0, 2.72, 3))
        bpy.context.view_layer.update()
    take = api.simulate()
    kinds = (SHOOK, "received", "sat", "said")
    times = [happened(take, kind, "Ben")[0][0] for kind in kinds]
    assert times == sorted(times) and not problems(take)
    waves = [(take.names[g.agent], take.subjects[g.subject]) for g in gestures(take, "WAVE")]
    assert waves == [("Cleo", "Ben")] * (not screened)
