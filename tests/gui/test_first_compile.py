from pathlib import Path


def test_buttons_wait_for_the_first_compile_and_the_window_does_not(play_story):
    play_story(Path(__file__).parent / "first_compile_story.py")
