import os
from pathlib import Path

import numpy as np
import pytest
from commands import run
from ivihumans.ivihumans_addon.core.take import Take
from PIL import Image


def test_from_the_panel_to_a_batch_and_back_and_on_to_a_farm(play_story, tmp_path):
    play_story(Path(__file__).with_name("batch_story.py"))

    # As the manual has it, in a Blender that has never seen the add-on.
    farm = [os.environ["BLENDER"], "-b", tmp_path / "baked.blend", "--disable-autoexec"]
    clean = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path / "farm")}
    run(*farm, "-o", "//frames/####", "-s", 37, "-e", 40, "-a", env=clean)

    take = Take.from_bytes((tmp_path / "la cour-batch/takes/take-002.npz").read_bytes())
    frames = sorted((tmp_path / "frames").iterdir())
    assert [path.name for path in frames] == [f"00{frame}.png" for frame in range(37, 41)]
    for path in frames:
        body = np.asarray(Image.open(path), float)[12:30, :, 3].sum(axis=0)
        across = (body @ np.arange(162) / body.sum() - 80.5) / 162 * 9 * 36 / 50
        assert across == pytest.approx(take.positions[int(path.stem) - 1, 0, 0], abs=0.12)
