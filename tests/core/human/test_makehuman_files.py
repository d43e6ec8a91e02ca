"""MakeHuman's files as makers and editors leave them, and packs with damaged assets."""

import gzip

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.cast.makehuman import formats
from ivihumans.ivihumans_addon.core.cast.makehuman.library import Library
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from PIL import Image

OBJ = """# a triangle, a quad and a pentagon
v 1 2 3
v 0 0 0
v 1 0 0
v 1 1 0
v 0 1 0
vt 0 0
vt 1 0.5
g cap
f 1/1 2/2 3/1
f 2/1/1 3/2/1 4/1/1 5/2/1
f -5/-1 -4/1 -3/1 -2/1 -1/1
"""
MHCLO = """name Béret
tag Hats
obj_file béret.obj
y_scale 10 20 2.5
verts 0
material béret.mhmat
1 2 3 0.5 0.25 0.25 1 2 3
7
8
9
10
delete_verts
4 - 6 11
20-21
"""
SPELLINGS = {
    "plain": lambda text: text.encode(),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "marked": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "tabs": lambda text: text.replace(" ", "\t").replace("\n", " \n\n  ").encode(),
    "comments": lambda text: text.replace("\n", " # a note\n").encode(),
}


def write_hat(folder, spelling=SPELLINGS["plain"], **texts):
    folder.mkdir(parents=True)
    texts = {"obj": OBJ, "mhclo": MHCLO, "mhmat": "diffuseTexture maps\\Felt.PNG\n", **texts}
    for suffix, text in texts.items():
        (folder / f"béret.{suffix}").write_bytes(spelling(text))
    (folder / "maps").mkdir()
    Image.new("RGB", (4, 4)).save(folder / "maps" / "felt.png")


def only_hat(pack):
    library = Library([pack])
    (hat,) = library.assets("clothes")
    return library, hat


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_an_asset_reads_the_same_however_it_was_saved(tmp_path, spelling):
    write_hat(tmp_path / "clothes" / "béret", SPELLINGS[spelling])
    library, hat = only_hat(tmp_path)
    assert library.usable(hat), library.left_out
    assert (hat.header.values["name"], hat.tags) == ("Béret", {"hats"})
    assert hat.material.textures["diffuse"].name == "felt.png"
    assert hat.mesh.points[0] == pytest.approx((0.1, -0.3, 0.2))
    assert hat.mesh.sizes.tolist() == [3, 4, 5]
    assert hat.mesh.corners.tolist() == [0, 1, 2, 1, 2, 3, 4, 0, 1, 2, 3, 4]
    assert hat.mesh.uvs[[1, 7]].tolist() == [[1, 0.5], [1, 0.5]]
    assert hat.ties.anchors[:2].tolist() == [[1, 2, 3], [7, 7, 7]]
    assert hat.ties.offsets[0] == pytest.approx((0.1, -0.3, 0.2))
    assert hat.ties.gauges == {2: (10, 20, 0.25)}
    assert hat.covers.tolist() == [4, 5, 6, 11, 20, 21]


@pytest.mark.parametrize(
    ("suffix", "old", "new", "reason"),
    [
        ("obj", "f 1/1", "f 9/1", "a point that is not there"),
        ("obj", "v 1 2 3", "v 1 nan 3", "not finite"),
        ("obj", "v 1 2 3", "v 1 2", "'béret.obj' is damaged"),
        ("obj", "v 1 2 3", "v 1 2 3e9", "over 100 m"),
        ("obj", OBJ, "", "no faces"),
        ("mhclo", "\n10\n", "\n", "ties 4 points, but its mesh has 5"),
        ("mhclo", "\n10\n", "\n19158\n", "base mesh does not have"),
        ("mhclo", "0.5 0.25", "0,5 0,25", "'béret.mhclo' is damaged"),
        ("mhclo", "0.5 0.25", "5 0.25", "do not add up"),
        ("mhclo", "béret.obj", "../../../outside.obj", "not in the pack"),
    ],
)
def test_a_damaged_asset_is_left_out_with_the_reason(tmp_path, suffix, old, new, reason):
    (tmp_path / "outside.obj").write_text(OBJ)
    text = {"obj": OBJ, "mhclo": MHCLO}[suffix].replace(old, new)
    write_hat(tmp_path / "pack" / "clothes" / "béret", **{suffix: text})
    library, hat = only_hat(tmp_path / "pack")
    assert library.pick([hat]) is None
    assert reason in library.left_out[hat.path]


@pytest.mark.parametrize("name", ["gone.png", "cut.png", "../../../outside.png"])
def test_a_texture_that_is_missing_damaged_or_outside_the_pack_is_not_used(tmp_path, name):
    folder = tmp_path / "pack" / "clothes" / "béret"
    write_hat(folder, mhmat=f"diffuseTexture {name}\nnormalmapTexture maps/felt.png")
    picture = (folder / "maps" / "felt.png").read_bytes()
    (tmp_path / "outside.png").write_bytes(picture)
    (folder / "cut.png").write_bytes(picture[:-20])
    library, hat = only_hat(tmp_path / "pack")
    assert library.usable(hat)
    assert list(hat.material.textures) == ["normalmap"]


def test_a_target_may_be_compressed_or_empty_but_not_cut_short(tmp_path):
    path, packed = tmp_path / "nose.target.gz", gzip.compress(b"# a nose\n5 0 -.5 1\n2 1 0 0\n")
    path.write_bytes(packed)
    target = formats.read_target(path)
    assert target.indices.tolist() == [2, 5]
    assert target.offsets == pytest.approx(np.array([(0.1, 0, 0), (0, -0.1, -0.05)]))
    path.write_bytes(gzip.compress(b""))
    assert not len(formats.read_target(path).indices)
    path.write_bytes(packed[:-9])
    with pytest.raises(AuthoringError, match=r"'nose\.target\.gz' is damaged"):
        formats.read_target(path)
