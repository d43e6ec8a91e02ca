import os
from pathlib import Path

import pytest
from windowed import play

HERE = Path(__file__).parent
SMALL_WINDOW = ("--window-geometry", "0", "0", "900", "520")  # The processor draws it.

pytestmark = pytest.mark.skipif(not os.getenv("BLENDER"), reason="set BLENDER to a windowed one")


@pytest.mark.parametrize("story", ["upsets", "walk"])
def test_nothing_is_lost(tmp_path, story):
    script = HERE / f"{story}_story.py"
    print(play(os.environ["BLENDER"], script, tmp_path, 3600, SMALL_WINDOW))
