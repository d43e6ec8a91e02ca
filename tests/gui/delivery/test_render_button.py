from pathlib import Path

import av


def test_rendering_in_the_window(play_story, tmp_path):
    play_story(Path(__file__).with_name("render_story.py"))
    with av.open(str(tmp_path / "films à voir" / "film.mp4")) as movie:
        frames = [frame.to_ndarray(format="rgb24") for frame in movie.decode(video=0)]
    assert [frame.shape for frame in frames] == [(108, 192, 3)] * 3
    assert frames[0].std() > 10
