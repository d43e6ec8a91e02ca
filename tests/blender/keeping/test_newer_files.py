"""A scene of a newer format is left as it is, and whatever is asked of it says why."""

import inspect
from contextlib import suppress

import bpy
import pytest
from commands import COMMAND, run
from ivihumans import api
from snapshots import differences, snapshot

NEWER = "newer IViHumans"
# They reach other programs or make a movie, and store nothing.
ELSEWHERE = {"join", "render", "compile_kernels", "join_world", "render_movie"}
ELSEWHERE |= {"get_people", "install_pack", "uninstall_pack"}
ELSEWHERE |= {"register_action", "register_behaviour", "register_heuristic"}


@pytest.fixture
def newer(authored):
    authored.ivihumans.format_version = 2
    authored.ivihumans["novelty"] = 5
    return authored


def argument(call, name, folder):
    """One that would do in today's format."""
    objects = bpy.data.objects
    point, points = (1, -1, 0), [(1, -1, 0), (2, -1, 0)]
    by_name = {
        **dict.fromkeys(("agent", "speaker"), objects["Ana"]),
        **dict.fromkeys(("location", "start", "to", "area"), point),
        **dict.fromkeys(("end", "goal", "offset"), (2, 1, 0)),
        **dict.fromkeys(("points", "positions"), points),
        **dict.fromkeys(("frame", "to_frame", "rate"), 12),
        **dict.fromkeys(("radius", "seconds", "x", "y"), 0.5),
        **{"obj": objects["Cup"], "objects": [objects["Cup"]], "armature": objects["Character"]},
        **{"crowd": objects["Fans"], "panorama": objects["Yard"], "member": "Fans.0001"},
        **{"profile": "Snake", "route": ["Gate"], "footing": "BARRIER", "preset": "CHAIR"},
        **{"picture": bpy.data.images["yard.png"], "source": bpy.data.images["board.png"]},
        **{"pixels": (30, 26), "screenplay": "Ana: Hi.", "act": "NOD"},
        **{"verb": "WAIT", "response": "FLEE", "path": folder / "written"},
    }
    by_call = {
        **dict.fromkeys(("remove_take name", "switch_take name"), "First"),
        **{"remove_action name": "Take", "remove_property_set name": "heat"},
        "add_cast folder": folder,
        "set_motion_library library": "GENERATED",
        "add_stream path": "//wave.bvh",
        **{"set_profile name": "Snake", "add_goal goal": ("hunger", "<=", 5)},
        **dict.fromkeys(("add_cue start", "add_line start"), 1),
        **dict.fromkeys(("set_look obj", "set_state obj"), objects["Ana"]),
    }
    return by_call.get(f"{call} {name}", by_name.get(name, "New"))


@pytest.mark.slow
def test_no_call_changes_it(newer, tmp_path):
    before, told, changed = snapshot(), set(), {}
    for name in sorted(set(api.__all__) - ELSEWHERE):
        if not inspect.isfunction(call := getattr(api, name)):
            continue
        listed = inspect.signature(call).parameters.values()
        needed = [p.name for p in listed if p.default is p.empty and p.kind != p.VAR_KEYWORD]
        options = {"serve": {"port": 0}, "set_look": {"top": "SHIRT"}, "set_state": {"hot": 2}}
        options |= {"set_story": {"camera": "PAN"}, "set_planning": {"preset": "PAPER"}}
        options |= {"add_reaction": {"on": "danger"}}
        try:
            call(*(argument(name, each, tmp_path) for each in needed), **options.get(name, {}))
        except Exception as error:
            told |= {name} if NEWER in str(error) else set()
        if lines := differences(before, now := snapshot()):
            changed[name], before = lines[0], now
    assert not changed
    storing = {name for name in api.__all__ if name.startswith(("add_", "set_", "remove_"))}
    untold = {"simulate", "bake", "stored_take", "serve", "tag", *storing} - told
    assert untold == {"remove_tennis"}, "which finds no match here"
    assert newer.ivihumans["novelty"] == 5


def test_no_operator_can_be_pressed(newer):
    before = snapshot()
    pressed = set()
    for active in ("Ana", "Fans", "Chair", "Gate", "Yard"):
        bpy.context.view_layer.objects.active = bpy.data.objects[active]
        bpy.data.objects[active].select_set(True)
        pressed |= {n for n in dir(bpy.ops.ivihumans) if getattr(bpy.ops.ivihumans, n).poll()}
    assert not pressed
    with pytest.raises(RuntimeError, match=NEWER):
        bpy.ops.ivihumans.clear_paint()
    assert not differences(before, snapshot())
    newer.ivihumans.format_version = 1
    with suppress(RuntimeError):
        bpy.ops.ivihumans.clear_paint()
    assert differences(before, snapshot())[1:], "in today's format, it would have"


@pytest.mark.slow
def test_the_command_refuses_it_and_saving_keeps_what_is_unknown(newer, tmp_path):
    path, output = tmp_path / "newer.blend", tmp_path / "out.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    saved = path.read_bytes()
    assert NEWER in run(*COMMAND, "bake", path, "--output", output, code=1)
    assert NEWER in run(*COMMAND, "serve", path, "--output", output, "--port", 0, code=1)
    assert path.read_bytes() == saved and not output.exists()
    bpy.ops.wm.open_mainfile(filepath=str(path))
    stored = bpy.context.scene.ivihumans
    assert (stored.format_version, stored["novelty"]) == (2, 5)
