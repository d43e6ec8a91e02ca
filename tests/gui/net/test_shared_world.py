from pathlib import Path


def test_an_author_hosts_and_then_joins(play_story):
    play_story(Path(__file__).parent / "shared_world_story.py")
