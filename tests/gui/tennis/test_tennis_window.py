from pathlib import Path


def test_an_artist_sets_up_a_match_and_sees_the_ball_and_the_score(play_story):
    play_story(Path(__file__).with_name("tennis_story.py"))
