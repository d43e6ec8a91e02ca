from pathlib import Path

from movies import watch


def test_rendering_in_the_window(play_story, tmp_path):
    play_story(Path(__file__).with_name("render_story.py"))
    for name, count in (("film", 3), ("resumed", 12)):
        frames = watch(tmp_path / "films à voir" / f"{name}.mp4").frames
        assert frames.shape == (count, 108, 192, 3) and frames[-1].std() > 10
