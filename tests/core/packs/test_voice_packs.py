"""Voices come as loose files. These only look like models, which is all that installing asks."""

import json
from dataclasses import replace

import pytest
from ivihumans.ivihumans_addon.core.packs.piper import PIPER
from ivihumans.ivihumans_addon.core.packs.store import Store, pack_at
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from pack_server import files_in, serving, zipped

MODEL = b"\x08\x08" + bytes(range(256)) * 2000
CONFIG = {"audio": {"sample_rate": 16000}, "espeak": {"voice": "de"}}
CONFIG["phoneme_id_map"] = {"_": [0], "^": [1], "$": [2]}
CARD = "# Model card for eva (low)\n\n* URL: https://example.org/eva\r\n* License: CC BY-NC 4.0\r\n"


def ignore(*_):
    pass


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "Zoë's packs", PIPER)


def test_a_download_goes_on_until_both_files_are_whole(store, test_data, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with serving() as server:
        offered = PIPER.offered[0]
        name = f"{offered.name}.onnx"
        pack = replace(offered, addresses=(f"{server.address}/main/{name}",))
        server.files, server.cuts = {name: MODEL}, [100_000]
        with pytest.raises(AuthoringError, match="Not Found"):
            store.fetch(pack, ignore)
        assert not (store.folder / pack.name).exists() and store.fetched(pack) == len(MODEL)
        assert server.asked[1][1] == "bytes=100000-"

        server.files[f"{name}.json"] = b"<html>Sign in</html>"
        with pytest.raises(AuthoringError, match=r"damaged \.onnx\.json"):
            store.fetch(pack, ignore)
        server.files[f"{name}.json"] = json.dumps(CONFIG).encode()
        store.fetch(pack, ignore)
    assert files_in(store.folder / pack.name) == server.files
    installed = pack_at(store.folder / pack.name, PIPER)
    assert (installed.licence, installed.credit) == ("public domain", offered.credit)


def test_a_voice_has_the_licence_of_its_own_card_alone(store, tmp_path):
    (tmp_path / "MODEL_CARD").write_bytes(CARD.encode())
    for name in ("de_DE-eva-low", "de_DE-karl-low"):
        (tmp_path / f"{name}.onnx").write_bytes(MODEL)
        (tmp_path / f"{name}.onnx.json").write_text(json.dumps(CONFIG))
    eva, karl = (store.install(path, ignore) for path in sorted(tmp_path.glob("*.onnx")))
    assert (eva.licence, eva.credit) == ("CC BY-NC 4.0", "https://example.org/eva")
    assert karl.licence == "not stated" and len(files_in(karl.folder)) == 2
    (tmp_path / "eva.zip").write_bytes(zipped(files_in(eva.folder)))
    assert store.install(tmp_path / "eva.zip", ignore) == eva


@pytest.mark.parametrize(
    ("model", "config", "message"),
    [
        (MODEL, None, "needs 'a.onnx.json' beside it"),
        (MODEL, [], "damaged"),
        (MODEL, CONFIG | {"audio": {"sample_rate": 0}}, "damaged"),
        (MODEL, CONFIG | {"phoneme_type": "pinyin"}, "espeak-ng's phonemes"),
        (b"version https://git-lfs", CONFIG, "no ONNX model"),
    ],
    ids=range(5),
)
def test_what_is_no_voice_is_refused_by_name(store, tmp_path, model, config, message):
    (tmp_path / "a.onnx").write_bytes(model)
    if config is not None:
        (tmp_path / "a.onnx.json").write_text(json.dumps(config))
    with pytest.raises(AuthoringError, match=f"'a.onnx' .*{message}"):
        store.install(tmp_path / "a.onnx", ignore)
    assert not store.folder.exists()
