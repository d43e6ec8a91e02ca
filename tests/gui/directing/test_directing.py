from pathlib import Path


def test_an_author_guides_drags_locks_and_edits(play_story):
    play_story(Path(__file__).parent / "directing_story.py")
