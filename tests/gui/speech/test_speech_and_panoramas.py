from pathlib import Path


def test_a_panorama_is_painted_and_marked_with_the_mouse_and_an_agent_given_a_line(play_story):
    play_story(Path(__file__).with_name("panorama_story.py"))
