from pathlib import Path


def test_a_click_promotes_hides_and_moves_a_member_and_each_undoes(play_story):
    play_story(Path(__file__).with_name("members_story.py"))
