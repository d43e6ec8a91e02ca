"""An asset that cannot be read spoils nobody, and Check Scene names it."""

import os

import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.human.building import look_of
from ivihumans.ivihumans_addon.blender.pipeline.human.providers import model_of


@pytest.mark.slow
def test_check_scene_names_a_damaged_asset_once(scene, test_data, tmp_path, monkeypatch):
    folder = tmp_path / "makehuman" / "wigs" / "hair" / "mop"
    folder.mkdir(parents=True)
    (folder / "mop.mhclo").write_text("obj_file mop.obj\nverts 0\n1\n")
    monkeypatch.setenv("IVIHUMANS_PACKS", os.pathsep.join(map(str, (tmp_path, test_data))))
    ana, _ = (api.add_agent(name, (x, 0, 0)) for x, name in enumerate(("Ana", "Ben")))
    api.set_look(ana, hair="BOB", detail="FULL")
    assert "Hair" in [piece.name for piece in model_of(look_of(ana, 1)).pieces]
    (problem,) = [each for each in api.check_scene() if "mop.mhclo" in each.message]
    assert problem.severity == "WARNING"
    assert "'mop.obj' is not in the pack" in problem.message
