"""A zip as users make it installs its data. A bad one is refused, and changes nothing."""

import json
import stat
import struct
import zipfile

import pytest
from ivihumans.ivihumans_addon.core.packs import archive
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from pack_server import SOURCE, data_of, files_in, zip_of, zipped


@pytest.fixture
def install(store, tmp_path):
    def install(content, name="shoes_cc0.zip"):
        (tmp_path / name).write_bytes(content)
        return store.install(tmp_path / name, lambda *_: None)

    return install


@pytest.fixture
def shoes(test_data):
    return files_in(SOURCE / "system_assets", "clothes/shoes01/*")


@pytest.fixture
def refused(install, shoes, store, tmp_path):
    """The pack that it would have replaced stays whole, and nothing else appears."""
    install(zipped(shoes))

    def refused(content, why):
        with pytest.raises(AuthoringError, match=why):
            install(content)
        assert files_in(store.folder / "shoes") == shoes
        assert {path.name for path in store.folder.iterdir()} <= {"shoes", ".shoes.lock"}
        assert len(list(tmp_path.iterdir())) == 2

    return refused


@pytest.mark.parametrize("root", ["", "mpfb/", "mpfb2-2.0.17/src/mpfb/"])
def test_of_mpfb_only_the_data_is_installed(install, root):
    pack = install(zip_of("core", root=root), "add-on-mpfb-v2.0.17.zip")
    assert (pack.name, pack.licence) == ("core", "CC0")
    assert files_in(pack.folder) == data_of("core")
    assert pack.size == sum(map(len, data_of("core").values()))


@pytest.mark.parametrize(
    "rename",
    [str, "Shoes für mich/{}".format, "./{}".format, lambda name: name.replace("/", "\\")],
    ids=["plain", "zipped again", "dotted", "PowerShell"],
)
def test_however_it_was_zipped(install, shoes, rename):
    litter = {"__MACOSX/clothes/._a.mhclo": b"", "clothes/.DS_Store": b"", "clothes/Icon\r": b""}
    litter |= {"clothes/": b"", "clothes/setup.EXE": b"MZ", "clothes/a.blend": b"", "a.py.gz": b""}
    files = {rename(name): data for name, data in (shoes | litter).items()}
    pack = install(zipped(files, zipfile.ZIP_DEFLATED), "Shoes_CC0 (1).zip")
    assert (pack.name, pack.licence, files_in(pack.folder)) == ("shoes", "CC0", shoes)


@pytest.mark.parametrize("name", ["system_assets", "faceunits01"])
def test_the_makers_zips_are_those_that_get_people_would_fetch(install, name):
    file = {"system_assets": "download.zip", "faceunits01": "faceunits01.zip"}[name]
    pack = install(zip_of(name), file)
    assert (pack.name, pack.licence, files_in(pack.folder)) == (name, "CC0", data_of(name))


def test_every_licence_and_author_is_shown(install, shoes):
    rows = [("CC0", "Ana"), ("CC-BY", "Bo\n Li"), ("CC-BY", "Bo Li"), (None, "Cy")]
    index = {n: {"license": licence, "author": author} for n, (licence, author) in enumerate(rows)}
    pack = install(zipped(shoes | {"packs/shoes02.json": json.dumps(index).encode("utf-8-sig")}))
    assert (pack.name, pack.licence) == ("shoes02", "CC-BY, CC0, not stated")
    assert pack.credit == "Bo Li, Ana, Cy"


@pytest.mark.parametrize("index", [b"{", b"[1]", b'{"a": 1}', b"[" * 100_000], ids=range(4))
def test_with_no_usable_index_the_assets_tell_their_licence(install, index):
    hat = b"# author: Zo\xc3\xab\r\n# license: CC-BY\r\n"
    pack = install(zipped({"clothes/hat/hat.mhclo": hat, "packs/hats.json": index}))
    assert (pack.licence, pack.credit) == ("CC-BY", "Zoë")


def test_a_new_version_leaves_nothing_of_the_old_and_removing_leaves_nothing(install, shoes, store):
    install(zipped(shoes | {"clothes/old.txt": b"old"}))
    assert files_in(install(zipped(shoes)).folder) == shoes
    store.remove("shoes")
    assert {path.name for path in store.folder.iterdir()} <= {".shoes.lock"}


def test_a_pack_named_core_does_not_replace_the_bodies(install, shoes):
    bodies = install(zip_of("core"))
    install(zipped(shoes), "core.zip")
    assert files_in(bodies.folder) == data_of("core")


def test_a_folder_that_somebody_else_made_is_left_alone(install, shoes, store):
    (store.folder / "shoes").mkdir(parents=True)
    (store.folder / "shoes" / "mine.txt").write_bytes(b"mine")
    for change in (lambda: install(zipped(shoes)), lambda: store.remove("shoes")):
        with pytest.raises(AuthoringError, match="did not install"):
            change()
    assert files_in(store.folder / "shoes") == {"mine.txt": b"mine"}


@pytest.mark.parametrize(
    "name",
    [
        *("../out.txt", "clothes/../../out.txt", "clothes/.. /out.txt", "../out.py"),
        *("..\\..\\out.txt", "C:/out.txt", "c:out.txt", "\\out.txt", "{}/out.txt"),
    ],
)
def test_a_name_that_leads_outside(refused, shoes, name, tmp_path):
    refused(zipped(shoes | {name.format(tmp_path): b"out"}), "outside its folder")


@pytest.mark.parametrize(
    "name", ["NUL.txt", "aux/a.png", "com1 .obj", "a.png:b.png", "hat./a.png", "a?.png", "C:/a.png"]
)
def test_a_name_that_windows_forbids(refused, shoes, name):
    refused(zipped(shoes | {f"clothes/{name}": b"x"}), "Windows forbids")


def test_a_link(refused, shoes):
    link = zipfile.ZipInfo("clothes/link.png")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    refused(zipped(shoes | {link: b"../.."}), "holds a link")


def test_a_file_where_a_folder_must_be(refused, shoes):
    refused(zipped(shoes | {"clothes/a.png": b"", "clothes/a.png/b.png": b""}), "Cannot write")


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_damage(refused, shoes, compression):
    good = zipped(shoes, compression)
    for cut in (0, 3, len(good) // 2, len(good) - 10):
        refused(good[:cut], "damaged")
    for at in (0, 2000, len(good) // 2, len(good) * 9 // 10, good.rindex(b"PK\1\2")):
        refused(good[:at] + bytes([good[at] ^ 255]) + good[at + 1 :], "damaged")


def with_last_row(content, offset, form, value):
    """Change a field of the index's last row."""
    content = bytearray(content)
    struct.pack_into(form, content, content.rindex(b"PK\1\2") + offset, value)
    return bytes(content)


def test_more_than_the_limits(refused, shoes, monkeypatch):
    bomb = zipped(shoes | {"clothes/big.png": bytes(5_000_000)}, zipfile.ZIP_DEFLATED)
    refused(with_last_row(bomb, 24, "<I", 4_100_000_000), "unpack to more than 4 GB")
    refused(with_last_row(bomb, 24, "<I", 10), "damaged")
    monkeypatch.setattr(archive, "MOST_FILES", 20)
    for count in (21, 400):  # The second is refused before its index is read.
        refused(zipped({f"clothes/{n}.mhclo": b"" for n in range(count)}), "more than 20 files")
    monkeypatch.setattr(archive, "MOST_BYTES", 1000)
    refused(zipped(shoes), "is larger than")


def test_what_cannot_be_installed_says_why(refused, shoes):
    refused(with_last_row(zipped(shoes), 8, "<H", 1), "password")
    refused(zipped({"clothes/a.mhclo": b""}, zipfile.ZIP_BZIP2), "unusual compression")
    refused(zipped({"holiday/beach.png": b""}), "no MakeHuman pack")
    refused(zipped({f"{n}/{name}": data for n in "ab" for name, data in shoes.items()}), "several")
    refused(zipped({"makehuman/data/3dobjs/base.obj": b""}), "zip of MPFB 2")
