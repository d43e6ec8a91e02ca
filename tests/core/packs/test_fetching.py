"""A download ends in the whole pack or in none, however the server and the disk behave."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from commands import wait_for
from ivihumans.ivihumans_addon.core.packs import downloading
from ivihumans.ivihumans_addon.core.packs.makehuman import MAKEHUMAN
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from pack_server import data_of, files_in, served_from, serving, zip_of, zipped

NAME = "system_assets"
MAIN, MIRROR = f"/main/{NAME}", f"/mirror/{NAME}"


@pytest.fixture
def server(test_data, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with serving() as server:
        yield server


@pytest.fixture
def pack(server):
    return replace(served_from(server.address, MAKEHUMAN.offered)[2], size=len(server.files[NAME]))


def quiet(*_):
    pass


def is_whole(store):
    left = {path.name for path in store.folder.iterdir()} - {f".{NAME}.lock"}
    return left == {NAME} and files_in(store.folder / NAME) == data_of(NAME)


def cut_off(store, pack, server, size=50_000):
    server.cuts += [size, 0, 0]
    with pytest.raises(AuthoringError, match="connection was cut"):
        store.fetch(pack, quiet)
    assert store.fetched(pack) == size and not (store.folder / NAME).exists()
    server.asked.clear()


@pytest.mark.parametrize("tells_length", [True, False])
def test_progress_only_rises_and_the_pack_appears_last(store, pack, server, tells_length):
    server.tells_length, shares = tells_length, []

    def progress(_, share):
        assert not (store.folder / NAME).exists()
        shares.append(share)

    store.fetch(pack, progress)
    assert is_whole(store) and server.asked == [(MAIN, None)]
    assert shares == sorted(shares) and shares[0] == 0 and shares[-1] == pytest.approx(1)


def test_a_line_that_keeps_dropping_sends_no_byte_twice(store, pack, server):
    server.cuts += [1000, 30_000, 7]
    store.fetch(pack, quiet)
    assert is_whole(store)
    assert [each for _, each in server.asked] == [
        None,
        *(f"bytes={n}-" for n in (1000, 31000, 31007)),
    ]


def test_a_later_attempt_goes_on(store, pack, server):
    cut_off(store, pack, server)
    store.fetch(pack, quiet)
    assert is_whole(store) and server.asked == [(MAIN, "bytes=50000-")]


@pytest.mark.parametrize("heeds_if_range", [True, False])
@pytest.mark.parametrize("longer", [True, False])
def test_a_file_that_has_changed_is_fetched_afresh(store, pack, server, heeds_if_range, longer):
    now = server.files[NAME]
    server.files[NAME] = zipped({"notes.txt": bytes(pack.size * (not longer) + 9)} | data_of(NAME))
    cut_off(store, pack, server, 50_000 if longer else pack.size + 100)
    server.files[NAME], server.heeds_if_range = now, heeds_if_range
    store.fetch(pack, quiet)
    assert is_whole(store) and {path for path, _ in server.asked} == {MAIN}


def test_a_server_with_no_ranges_starts_again(store, pack, server):
    cut_off(store, pack, server)
    server.has_ranges = False
    store.fetch(pack, quiet)
    assert is_whole(store) and len(server.asked) == 1


@pytest.mark.parametrize("fault", ["gone", "a web page", "damaged", "another pack"])
def test_the_mirror_stands_in(store, pack, server, fault):
    good = server.files[NAME]
    server.files[MAIN] = {
        "gone": None,
        "a web page": b"<html>Sign in to the hotel's network</html>",
        "damaged": good[:9000] + b"?" + good[9001:],
        "another pack": zip_of("core"),
    }[fault]
    store.fetch(pack, quiet)
    assert is_whole(store) and server.asked == [(MAIN, None), (MIRROR, None)]


def test_what_came_from_the_mirror_goes_on_from_there(store, pack, server):
    server.cuts.append(0)
    server.cuts += [50_000, 0]
    with pytest.raises(AuthoringError):
        store.fetch(pack, quiet)
    server.asked.clear()
    store.fetch(pack, quiet)
    assert is_whole(store) and server.asked == [(MIRROR, "bytes=50000-")]


def test_a_silent_server_is_given_up(store, pack, server, monkeypatch):
    monkeypatch.setattr(downloading, "PATIENCE", 0.05)
    server.flowing.clear()
    with pytest.raises(AuthoringError, match=r"127\.0\.0\.1: timed out"):
        store.fetch(pack, quiet)


@pytest.mark.parametrize("tells_length", [True, False])
def test_too_much_is_not_kept(store, pack, server, monkeypatch, tells_length):
    monkeypatch.setattr(downloading, "MOST_BYTES", 20_000)
    server.tells_length = tells_length
    with pytest.raises(AuthoringError, match="the file is over"):
        store.fetch(pack, quiet)
    assert store.fetched(pack) == 0


def test_an_interrupted_unpacking_needs_no_second_download(store, pack, server):
    def interrupt(stage, _):
        if "unpacking" in stage:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.fetch(pack, interrupt)
    assert not (store.folder / NAME).exists()
    store.fetch(pack, quiet)
    assert is_whole(store) and len(server.asked) == 1


def test_a_second_blender_waits_and_downloads_nothing(store, pack, server):
    server.flowing.clear()
    with ThreadPoolExecutor() as pool:
        try:
            first = pool.submit(store.fetch, pack, quiet)
            wait_for(lambda: server.asked, seconds=20)
            with pytest.raises(AuthoringError, match="is being installed"):
                store.remove(NAME)
            store.fetch(pack, lambda stage, _: "Waiting" in stage and server.flowing.set())
        finally:
            server.flowing.set()
        first.result()
    assert is_whole(store) and len(server.asked) == 1


def test_a_disk_with_no_room_is_told_before_downloading(store, pack, server, tmp_path):
    with pytest.raises(AuthoringError, match=r"needs .* MB in .* free"):
        store.fetch(replace(pack, size=shutil.disk_usage(tmp_path).total), quiet)
    assert not server.asked


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_disk_that_fills_is_not_blamed_on_the_server(store, pack, server):
    (partial := store.folder / f".{NAME}.download" / "0.zip").parent.mkdir(parents=True)
    partial.symlink_to("/dev/full")
    with pytest.raises(AuthoringError, match=r"Cannot write in .* No space left"):
        store.fetch(pack, quiet)
    assert server.asked == [(MAIN, None)] and not (store.folder / NAME).exists()
    partial.unlink()
    store.fetch(pack, quiet)
    assert is_whole(store)
