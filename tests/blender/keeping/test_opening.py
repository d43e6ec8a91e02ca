"""Opening a file runs nothing in it, and starts nothing. tests/gui/keeping tries the window."""

import os
import socket
import subprocess
import sys

import bpy
import ivihumans
import pytest
from auditing import BAIT, audited, switch_on_all_that_is_live
from ivihumans import api
from sets import floor
from snapshots import differences, snapshot


@pytest.mark.slow
def test_opening_appending_and_enabling(authored, tmp_path):
    switch_on_all_that_is_live(authored)
    bpy.ops.wm.save_as_mainfile(filepath=(path := str(tmp_path / "live.blend")))
    before = snapshot()
    with audited() as events:
        # Even for an author who trusts scripts, we have put none in the file.
        bpy.ops.wm.open_mainfile(filepath=path, use_scripts=True)
        ivihumans.unregister()
        ivihumans.register()
        assert not differences(before, snapshot()) and api.stored_take()
        for frame in (1, 40, 90):
            bpy.context.scene.frame_set(frame)
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
        bpy.ops.wm.append(directory=f"{path}/Scene", filename="Scene")
    assert not events and "IVIHUMANS_BAIT" not in os.environ
    assert not any(text.use_module for text in bpy.data.texts)
    assert not bpy.context.window_manager.ivihumans_net.is_public


def test_the_hooks_would_hear():
    with audited() as events:
        socket.socket().close()
        subprocess.run([sys.executable, "-c", ""], check=True)
        compile(BAIT, "bait", "eval")
    assert {"socket.__new__", "subprocess.Popen", "compile"} <= set(events)


@pytest.mark.slow
def test_an_appended_agent_brings_its_route_and_its_character(every_area_file, scene):
    api.set_walkable(floor())
    bpy.ops.wm.append(directory=f"{every_area_file}/Object", filename="Ana")
    assert {"Ana", "Corner", "Gate", "Character"} <= set(scene.objects.keys())
    scene.objects["Ana"].ivihumans_performers.streams.clear()  # Its file is beside the other.
    assert ("Ana", "arrived", "Corner") in [event[1:] for event in api.simulate(3).events]
