"""A newcomer gets the people from the first panel, and a colleague installs a pack from a file."""

import bpy
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.packs import fetched_bytes
from ivihumans.ivihumans_addon.core.packs.makehuman import MAKEHUMAN
from ivihumans.operators.background import job_in_progress
from pack_server import served_from, serving, zip_of

COMPILED = False


def is_idle():
    return not job_in_progress("installation")


def story(window):
    with serving() as server:
        MAKEHUMAN.offered = served_from(server.address, MAKEHUMAN.offered)
        yield from window.show_panels("film", "agents", "packs")
        yield from get_people(window, server)
    yield from remove_and_install(window)


def get_people(window, server):
    server.flowing.clear()
    yield from window.press("Get People")
    yield from window.find("Licence: CC0")
    yield from window.press("Allow Online Access")
    assert not server.asked
    yield from window.key("RET")
    core = api.missing_packs()[0]
    yield from window.until(lambda: fetched_bytes(core) > 500_000)
    yield from window.key("ESC")
    assert not is_idle()
    yield from window.press("Cancel")
    assert is_idle() and not api.packs()

    yield from window.press("Get People")
    yield from window.key("RET")
    yield from window.until(lambda: len(server.asked) == 2)
    assert server.asked[1][1], "it goes on"
    bpy.ops.wm.save_as_mainfile(filepath=str(window.output / "lobby.blend"))
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    yield from window.settle()
    server.flowing.set()
    yield from window.until(is_idle)
    assert not api.missing_packs()
    yield from window.find("Installed, for new people")


def remove_and_install(window):
    yield from window.call(bpy.ops.ivihumans.uninstall_pack, name="faceunits01")
    yield from window.key("RET")
    assert [pack.name for pack in api.missing_packs()] == ["faceunits01"]
    (path := window.output / "faceunits01.zip").write_bytes(zip_of("faceunits01"))
    yield from window.press("Install from File")
    windows = bpy.context.window_manager.windows
    yield from window.until(lambda: len(windows) == 2)
    yield from window.settle()
    browser = windows[1].screen.areas[0]
    browser.spaces.active.params.directory = bytes(path.parent)
    browser.spaces.active.params.filename = path.name
    with bpy.context.temp_override(window=windows[1], area=browser):
        bpy.ops.file.execute()
    yield from window.settle(6)
    yield from window.find("Credit: Mika Suominen")
    assert is_idle()
    yield from window.key("RET")
    yield from window.until(lambda: not api.missing_packs())
