"""The Windows zip, in Blender's Windows build under Wine. `.ci/windows` sets that up."""

import json
import os
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
import sets
from commands import run
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.speech.sounds import write_wav
from ivihumans.ivihumans_addon.core.motion.speech import piper
from ivihumans.ivihumans_addon.core.motion.speech.line import Audio
from movies import watch
from voices import store_with

HERE = Path(__file__).parent
PYTHON = os.environ.get("WINDOWS_PYTHON")
VOICE, LINE = "en_US-john-medium", "The café is open."

pytestmark = pytest.mark.skipif(not PYTHON, reason="run .ci/windows")


def stage_a_shot(scene, folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "scène.blend"))
    api.set_walkable(sets.floor())
    api.tag(sets.box("Crate", (0, 1, 0), (1, 2, 1)))
    api.add_key_location("Door", (4, 0, 0))
    zoe = api.add_agent("Zoé", (-1, 0, 0), route=["Door"])
    api.add_crowd("Extras", [(x, 3, 0) for x in (-3, -1, 1)], route=["Door"])
    write_wav(folder / "réplique.wav", Audio(0.5 * np.sin(np.arange(8000) / 9)[:, None], 16000))
    api.add_line(zoe, "Déjà là", 0.1, "//réplique.wav")
    sets.add_camera((0, -4, 1.2), (0, 0, 1))
    scene.collection.objects.link(bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN")))
    bpy.data.objects["Sun"].rotation_euler.x, bpy.data.lights["Sun"].energy = 1, 4
    scene.render.resolution_x, scene.render.resolution_y, scene.frame_end = 96, 54, 24
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 4, False
    bpy.ops.wm.save_mainfile()


def test_it_installs_simulates_bakes_and_renders_with_sound(scene, tmp_path):
    builder = [sys.executable, HERE.parents[1] / "tools" / "build_extension.py"]
    run(*builder, "--output", tmp_path, "--platform", "windows-x64", "--python", "3.11")
    (archive,) = tmp_path.glob("*.zip")
    (folder := tmp_path / "Vidéos de l'été").mkdir()
    stage_a_shot(scene, folder)
    on_linux = api.simulate(seed=1)
    profile = "Z:" + str(tmp_path / "José María").replace("/", "\\")
    voice = next(store_with(VOICE).glob(f"piper/{VOICE}/*.onnx"))
    variables = {"BLENDER_USER_RESOURCES": profile, "IVIHUMANS_PACKS": f"{profile}\\packs"}

    printed = run(
        *("wine", PYTHON, f"Z:{HERE / 'make_film.py'}", archive.name, folder.name),
        cwd=tmp_path,
        env=os.environ | variables | {"VOICE": f"Z:{voice}", "LINE": LINE},
        stdin=subprocess.DEVNULL,
        errors="replace",
        timeout=1800,
    )

    result = json.loads((tmp_path / "result.json").read_text())
    assert result["platform"] == "win32" and result["kernels"].startswith(profile), printed
    assert result["compiled"] > 50 and result["compiled_later"] == []
    assert result["notes"] == [] and len(list((folder / "rendus finis").iterdir())) == 4
    said = np.load(tmp_path / "line.npz")
    assert list(said["phones"]) == list(piper.say(LINE, piper.Voice(piper.Model(voice, 0))).phones)
    assert 0.03 < said["samples"].std() < 0.1 and 0.8 < said["edges"][-1] < 3
    for quality in ("DRAFT", "FINISHED"):
        movie = watch(path := folder / "rendus finis" / f"{quality} n°1.mp4")
        assert "Déjà là" in path.with_suffix(".srt").read_text("utf-8")
        assert movie.frames.shape == (24, 54, 96, 3) and movie.loudness > 0.05
        # The camera stands still, so only people can change the picture. Where they were and
        # where they are, with their shadows, is a third of it.
        assert 0.005 < (np.abs(movie.frames[-1] - movie.frames[0]).max(axis=2) > 40).mean() < 0.4
    bpy.ops.wm.open_mainfile(filepath=str(folder / "baked.blend"))
    on_windows = api.stored_take()
    assert list(on_windows.ids) == list(on_linux.ids)
    assert on_windows.positions == pytest.approx(on_linux.positions, abs=0.001)
