"""A match in a real scene: what the players and the referee can and cannot do by their senses."""

import bpy
import numpy as np
import pytest
from ivihumans import api
from line_judge import judged

NAMES = ("Ana", "Ben", "Cy")


@pytest.fixture
def match(scene):
    return api.add_tennis(names=NAMES)


def events(take, kind, agent=None):
    return [e for e in take.events if e.kind == kind and agent in (None, e.agent)]


def said(take):
    return [e.subject for e in events(take, "said")]


def screen(match, x, y, z):
    """A box that hides what is behind it, and that nobody has to walk round."""
    bpy.ops.mesh.primitive_cube_add(size=1, location=[np.mean(span) for span in (x, y, z)])
    bpy.context.object.scale = [np.ptp(span) for span in (x, y, z)]
    api.set_footing(bpy.context.object, "PASSABLE")


@pytest.mark.slow
def test_they_rally_and_the_referee_calls_what_the_true_ball_did(match):
    take = api.simulate(70, seed=1)
    balls = judged(take)
    assert max(ball.strokes for ball in balls) >= 8
    assert sum(ball.right for ball in balls) >= len(balls) - 1 >= 1
    assert said(take)[0] == "Ana to serve. Play." and not events(take, "problem")
    awarded = [e.subject for e in events(take, "awarded")]
    score = api.tennis_score()
    assert score.games != (0, 0) or score.points == (awarded.count("Ana"), awarded.count("Ben"))
    assert api.tennis_score(frame=1).points == (0, 0)
    hit = events(take, "hit", "Ben")[0].time
    thought = api.thought_at(match.second_player, 1 + 24 * (hit - 0.4))
    assert thought.doing in ("going for a forehand", "going for a backhand")
    assert thought.reason.startswith("heard '")


@pytest.mark.slow
def test_a_blindfolded_player_hears_the_ball_and_never_meets_it(match):
    api.add_profile("Blindfolded", senses=["HEARING"], thoughts_per_second=24)
    api.set_sense("Blindfolded", "Hearing", distance=40)
    api.set_profile(match.second_player, "Blindfolded")
    take = api.simulate(16)
    assert "Ball" in {e.subject for e in events(take, "heard", "Ben")}
    assert len(events(take, "hit", "Ana")) >= 2 and not events(take, "hit", "Ben")
    assert "Agent 'Ben' sees nothing" in events(take, "problem")[0].subject


@pytest.mark.slow
def test_a_player_cannot_return_a_ball_that_a_screen_hides(match):
    api.set_tennis(first_skill=1.0)
    assert events(api.simulate(7), "hit", "Ben")
    screen(match, (11.9, 11.95), (-9, 9), (0, 9))
    screen(match, (11.9, 18), (3.05, 3.1), (0, 9))
    screen(match, (11.9, 18), (2.3, 2.35), (0, 9))
    take = api.simulate(14)  # Ana waits a while to see him
    assert events(take, "hit", "Ana") and not events(take, "hit", "Ben")


@pytest.mark.slow
def test_a_deaf_server_is_never_told_to_serve(match):
    api.add_profile("Deaf", senses=["SIGHT"])
    api.set_profile(match.first_player, "Deaf")
    assert not events(api.simulate(8), "hit")


@pytest.mark.slow
def test_a_referee_who_cannot_see_has_the_point_played_again(match):
    screen(match, (-18, 18), (6.7, 6.75), (0, 12))
    take = api.simulate(10)
    assert said(take)[1:3] == ["I did not see that.", "First serve."]
    assert not events(take, "awarded")


@pytest.mark.slow
def test_they_change_ends_and_the_match_ends(match):
    """Ben is blindfolded, which keeps it short."""
    api.add_profile("Blindfolded", senses=["HEARING"])
    api.set_sense("Blindfolded", "Hearing", distance=40)
    api.set_profile(match.second_player, "Blindfolded")
    api.set_tennis(games=1, sets=1, first_skill=1.0)
    with api.start_run(240) as run:
        so_far = run._run.simulation.events
        while run.time < 239 and not any(e.subject.startswith("Game, s") for e in so_far):
            run.advance(2)
        take = run.finish()
    assert "Game, Ana. Ana leads 1 to love. Ben to serve." in said(take)
    assert said(take)[-1] == "Game, set and match, Ana."
    assert api.tennis_score().sets == ((2, 0),) and api.tennis_score().winner == 0
    assert take.positions[-1, 0, 0] > 11 and take.positions[-1, 1, 0] < -11


@pytest.mark.slow
def test_a_reaction_interrupts_the_match_on_the_stack(match):
    bpy.ops.mesh.primitive_cube_add(size=0.3, location=(-12, -7, 1))
    api.key_tag(bpy.context.object, 24, loudness=90)
    api.set_state(bpy.context.object, alarm=1)
    api.add_reaction("Tennis", "FLEE", "alarm", distance=9, seconds=2)
    take = api.simulate(4)
    assert np.linalg.norm(take.positions[-1, 0] - take.positions[0, 0]) > 2
    assert not events(take, "hit")


@pytest.mark.slow
@pytest.mark.parametrize("cut", [2.4, 3.4, 6.0])
def test_it_goes_on_from_any_frame_of_a_point(match, cut):
    api.set_tennis(first_skill=1.0, second_skill=1.0)
    old = api.simulate(6.5, seed=2)
    new = api.simulate_from(1 + round(cut * 24), seconds=9.5, seed=5)
    before, after = old.records["tennis/ball"], new.records["tennis/ball"]
    count = (before["time"] < cut - 0.03).sum()
    assert np.array_equal(before[:count], after[:count])
    assert (np.diff(after["time"]) >= 0).all()
    assert np.linalg.norm(np.diff(after["point"], axis=0), axis=1).max() < 1.6
    assert len(events(new, "hit")) >= 4 and said(new) == ["Ana to serve. Play."]
    assert len(new.records["tennis/strokes"]) == len(events(new, "hit"))


@pytest.mark.slow
def test_the_score_is_kept_from_a_frame_and_by_each_take(match):
    api.set_tennis(first_skill=0.0, second_skill=0.0)
    take = api.simulate(25)
    first, score = events(take, "awarded")[0], api.tennis_score()
    frame = 1 + round(24 * first.time) + 3
    after_one = api.tennis_score(frame)
    api.keep_take("First")
    again = api.simulate_from(frame, seconds=first.time + 4, seed=9)
    assert api.tennis_score() == after_one and sum(after_one.points) == 1
    assert said(again)[-1] in ("Fifteen love.", "Love fifteen.")
    api.switch_take("First")
    assert api.tennis_score() == score


@pytest.mark.slow
def test_the_three_are_locked_together_or_not_at_all(match):
    old = api.simulate(8)
    api.lock_agent(match.first_player)
    with pytest.raises(api.AuthoringError, match="Lock all three or none"):
        api.simulate(8, seed=1)
    api.lock_agent(match.second_player)
    api.lock_agent(match.referee)
    new = api.simulate(8, seed=1)
    for name in ("ball", "strokes", "calls", "stances"):
        assert np.array_equal(old.records[f"tennis/{name}"], new.records[f"tennis/{name}"])
    match.court.location.x += 1
    with pytest.raises(api.AuthoringError, match="court has moved"):
        api.simulate(8)


@pytest.mark.slow
def test_mistakes_are_named(match, scene):
    for call, words in (
        (api.add_tennis, "one tennis match"),
        (lambda: api.set_tennis(games=0), "games must be from 1"),
        (lambda: api.set_tennis(referee=match.ball), "referee must be a single agent"),
        (lambda: api.set_tennis(umpire=None), "no setting 'umpire'"),
        (lambda: api.add_tennis(names=("A", "A", "B")), "three names"),
        (lambda: api.add_tennis((0, np.nan, 0)), "finite"),
        (api.tennis_score, "no take"),
    ):
        with pytest.raises(api.AuthoringError, match=words):
            call()
    settings = scene.ivihumans_tennis
    for owner, name, value, words in (
        (match.court, "scale", (2, 2, 2), "give it a scale of 1"),
        (match.court, "rotation_euler", (0.1, 0, 0), "must be level"),
        (match.ball, "hide_render", True, "has no ball"),
        (settings, "referee", None, "has no referee"),
        (settings, "referee", match.first_player, "'Ana' has two parts"),
    ):
        kept = getattr(owner, name)
        kept = kept[:] if isinstance(value, tuple) else kept
        setattr(owner, name, value)
        with pytest.raises(api.AuthoringError, match=words):
            api.simulate(1)
        setattr(owner, name, kept)
    api.remove_property_set("frequency")
    with pytest.raises(api.AuthoringError, match="heard by its frequency"):
        api.simulate(1)


@pytest.mark.slow
def test_an_agent_of_the_authors_joins_with_senses_that_reach(match):
    dee = api.add_agent("Dee", (14, 5, 0))
    bpy.data.objects.remove(match.second_player)
    api.set_tennis(second_player=dee, first_skill=1.0)
    take = api.simulate(10)
    assert events(take, "hit", "Dee") and not events(take, "problem")
