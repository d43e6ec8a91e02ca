from pathlib import Path


def test_problems_are_listed_and_a_click_selects_the_object(play_story):
    play_story(Path(__file__).parent / "check_story.py")
