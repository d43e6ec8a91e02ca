"""Looking at a movie with something other than Blender."""

from types import SimpleNamespace

import av
import numpy as np


def watch(path):
    with av.open(str(path)) as movie:
        sound = [f.to_ndarray() for s in movie.streams.audio for f in movie.decode(s)]
    with av.open(str(path)) as movie:
        video = movie.streams.video[0]
        return SimpleNamespace(
            frames=np.array([f.to_ndarray(format="rgb24") for f in movie.decode(video)], int),
            fps=float(video.guessed_rate),
            codec=video.codec_context.name,
            loudness=np.hstack(sound).std() if sound else None,
        )


def card_places(frames):
    """Which sixth of the picture holds a red card, in each frame."""
    redness = (frames[..., 0] - frames[..., 1]).mean(axis=1)
    assert (redness.max(axis=1) > 20).all(), "no red card"
    return [int(np.argmax([part.mean() for part in np.array_split(r, 6)])) for r in redness]
