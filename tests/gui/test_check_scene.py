from pathlib import Path


def test_problems_are_listed_and_a_click_selects_the_object(play_story):
    play_story(Path(__file__).parent / "check_story.py")


def test_the_panels_tell_that_a_take_is_out_of_date(play_story):
    play_story(Path(__file__).parent / "out_of_date_story.py")
