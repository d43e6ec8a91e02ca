"""Get People and Install from File, by the API, the operators and the command."""

import bpy
import pytest
from commands import wait_for
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.packs import PEOPLE, installed_folders
from ivihumans.ivihumans_addon.blender.pipeline.packs import Installation, fetched_bytes
from ivihumans.ivihumans_addon.cli import main
from ivihumans.ivihumans_addon.core.cast.makehuman.library import Library
from ivihumans.ivihumans_addon.core.packs.makehuman import MAKEHUMAN
from pack_server import data_of, files_in, served_from, serving, zip_of

NAMES = ["core", "faceunits01", "system_assets"]


@pytest.fixture
def server(request, scene, test_data, tmp_path, monkeypatch):
    """It stands in for the makers, and Blender may go online."""
    monkeypatch.setenv("IVIHUMANS_PACKS", str(tmp_path / "store"))
    monkeypatch.setenv("no_proxy", "*")
    with serving(whole=getattr(request, "param", False)) as server:
        monkeypatch.setattr(MAKEHUMAN, "offered", served_from(server.address, MAKEHUMAN.offered))
        bpy.context.preferences.system.use_online_access = True
        yield server
        bpy.context.preferences.system.use_online_access = False


def names(packs):
    return [pack.name for pack in packs]


def test_tests_see_no_packs(scene):
    assert not api.packs() and names(api.missing_packs()) == NAMES


def test_nothing_is_asked_of_a_server_while_blender_is_offline(server):
    bpy.context.preferences.system.use_online_access = False
    with pytest.raises(api.AuthoringError, match="Allow Online Access"):
        api.get_people()
    with pytest.raises(RuntimeError, match="Allow Online Access"):
        bpy.ops.ivihumans.get_people()
    assert not server.asked


def test_one_that_cannot_be_had_is_named_and_the_rest_are_installed(server):
    faces = server.files.pop("faceunits01")
    with pytest.raises(api.AuthoringError, match=r"'Expressions' .*Not Found.*Install from File"):
        api.get_people()
    assert names(api.missing_packs()) == ["faceunits01"]
    server.files["faceunits01"], server.asked = faces, []
    api.get_people()
    assert names(api.packs()) == NAMES and len(server.asked) == 1


@pytest.mark.slow
@pytest.mark.parametrize("server", [True], indirect=True)
def test_the_command_gets_all_that_people_are_built_from(server, capsys):
    assert main(["packs", "get"]) == 0
    said = capsys.readouterr().err
    assert said.index("281 MB. Licence: CC0. Credit: The MakeHuman team") < said.index("100%")
    for folder in installed_folders(PEOPLE):
        assert files_in(folder) == data_of(folder.name, whole=True)
    assert not Library(installed_folders(PEOPLE)).missing


@pytest.mark.slow
def test_the_command_installs_lists_and_removes(server, tmp_path, capsys):
    (path := tmp_path / "mpfb.zip").write_bytes(zip_of("core"))
    assert main(["packs", "install", str(path)]) == main(["packs", "list"]) == 0
    listed = capsys.readouterr().out
    assert str(installed_folders(PEOPLE)[0]) in listed and listed.count("missing") == 2
    assert [main(["packs", "remove", name]) for name in ("..", "core", "core")] == [1, 0, 1]
    assert not api.packs() and not server.asked


@pytest.mark.slow
def test_a_worker_that_is_killed_leaves_no_pack_and_the_next_goes_on(server):
    server.flowing.clear()
    job, core = Installation([], False), api.missing_packs()[0]
    try:
        wait_for(lambda: job.poll() or fetched_bytes(core) > 500_000, seconds=120)
        bpy.context.preferences.system.use_online_access = False
        with pytest.raises(api.AuthoringError, match="Allow Online Access"):
            job.poll()
    finally:
        job.stop()
    assert not api.packs()
    have, server.asked = fetched_bytes(core), []
    server.flowing.set()
    bpy.context.preferences.system.use_online_access = True
    assert bpy.ops.ivihumans.get_people() == {"FINISHED"}
    assert names(api.packs()) == NAMES and server.asked[0] == ("/main/core", f"bytes={have}-")


def test_a_part_of_a_download_can_be_removed(server):
    server.cuts += [5000, 0, 0]
    with pytest.raises(api.AuthoringError, match="Bodies"):
        api.get_people()
    assert fetched_bytes(core := api.missing_packs()[0]) == 5000
    api.uninstall_pack("core")
    assert fetched_bytes(core) == 0


def test_the_studios_packs_are_used_beside_the_users(server, tmp_path, monkeypatch):
    monkeypatch.delenv("IVIHUMANS_PACKS")
    monkeypatch.setenv("BLENDER_USER_DATAFILES", str(tmp_path))
    (path := tmp_path / "mpfb.zip").write_bytes(zip_of("core"))
    with pytest.raises(api.AuthoringError, match="Shared Folder"):
        api.install_pack(path, shared=True)
    add_ons = bpy.context.preferences.addons
    add_on = add_ons.new()
    try:
        add_on.module = "ivihumans"
        add_on.preferences.shared_folder = str(studio := tmp_path / "studio [2]")
        assert not api.packs()
        api.get_people(shared=True)
        assert installed_folders(PEOPLE) == [studio / PEOPLE / name for name in NAMES]
        own = api.install_pack(path).folder
        assert own.is_relative_to(tmp_path / "ivihumans") and api.packs()[0].folder == own
        api.uninstall_pack("core")
        assert api.packs()[0].folder == studio / PEOPLE / "core"
    finally:
        add_ons.remove(add_on)
