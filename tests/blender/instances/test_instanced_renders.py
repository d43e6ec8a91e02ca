import json
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
from instancing import (
    FULL,
    LIGHT,
    add_camera,
    add_crowd,
    bake_instances,
    rendered,
    show_all,
    switches,
    use_cycles,
)
from ivihumans.ivihumans_addon.blender.pipeline.human.building import set_look
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from paces import walk


@pytest.mark.slow
def test_motion_blur_is_the_mean_of_the_moments_that_the_shutter_is_open(scene):
    """The first runner leaves in the next frame, which must not disturb the other's blur."""
    add_crowd(2, height=1.7)
    tracks = [walk(2, 2.6, at=(-3.4, 0)), walk(2, 3.5, at=(-2.7, 0))]
    tracks[0].posture[25:] = Posture.ABSENT
    bake_instances(tracks)
    add_camera((0, -10, 0.9), size=(120, 72), type="ORTHO", ortho_scale=3.2)
    use_cycles(64)
    scene.render.motion_blur_shutter = 0.9
    for level in (FULL, LIGHT):
        show_all(level, 64)
        scene.render.use_motion_blur = False
        moments = [rendered(25 + offset)[..., 3] for offset in np.linspace(-0.36, 0.36, 5)]
        scene.render.use_motion_blur = True
        expected, blurred = np.mean(moments, axis=0), rendered(25)[..., 3]
        # The legs are judged apart, as they blur by their own motion. The rest is noise.
        for region in np.s_[:25, :60], np.s_[:25, 60:], np.s_[25:, :60], np.s_[25:, 60:]:
            error, unblurred = (np.abs(a - expected)[region].sum() for a in (blurred, moments[2]))
            assert error < 0.33 * unblurred


@pytest.mark.slow
def test_a_switch_of_detail_shows_less_than_a_frame_of_walking(scene):
    for shift, change, step in switches(2).values():
        assert shift < 0.25 and 0 < change < 0.5 * step


@pytest.mark.slow
def test_every_engine_renders_it_without_the_add_on(scene, tmp_path):
    set_look(add_crowd(2, height=1.7), finish="WHITE")  # one shader to compile
    bake_instances([walk(2, 1.0, at=(-1.6, 0)), walk(2, 1.0, at=(0.5, 12))])
    add_camera((0, -5, 0.9), size=(64, 48))
    scene.ivihumans_instances.full_above = 20
    use_cycles(4)
    expected = rendered(25)[..., 3].sum()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "crowd.blend"))
    script = Path(__file__).with_name("scripts") / "render_crowd.py"
    subprocess.run([sys.executable, "-I", script], cwd=tmp_path, check=True)
    result = json.loads((tmp_path / "result.json").read_text())
    assert not result["needs_scripts"] and result["instances"] == 1 + 16
    assert len(result["covered"]) == 3
    for covered in result["covered"].values():
        assert 0.85 < covered / expected < 1.15
