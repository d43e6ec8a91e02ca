from pathlib import Path

HERE = Path(__file__).parent


def test_an_author_goes_from_a_bare_set_to_a_movie(play_story):
    play_story(HERE / "main_job_story.py")


def test_the_brush_and_the_ground_tools(play_story):
    play_story(HERE / "ground_story.py")


def test_behaviour_is_authored_from_the_panels(play_story):
    play_story(HERE / "behaviour_story.py")
