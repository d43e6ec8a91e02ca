"""Deleting a feature's folders leaves the rest working, with no file to edit."""

import shutil
import sys
from importlib import import_module
from pathlib import Path

import bpy
import ivihumans
import pytest
from commands import run
from ivihumans import api

ROOT = Path(ivihumans.__file__).parent
SCRIPT = Path(__file__).parent / "scripts" / "use_without_features.py"
FEATURES = sorted(file.parent.name for file in ROOT.glob("*/blender/features/*/calls.py"))
ADD_ON = ("core", "blender/features", "demos", "cli", "drivers", "")
LAYERS = ("operators", "panels", *(f"ivihumans_addon/{layer}" for layer in ADD_ON))


def needs(feature):
    package = import_module(f"ivihumans.ivihumans_addon.blender.features.{feature}")
    return getattr(package, "NEEDS", ())


def use_without(features, tmp_path, *blend):
    copy = tmp_path / "ivihumans"
    for folder in ("ivihumans_addon", "operators", "panels"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("kernels"))
    for file in ("__init__.py", "registration.py"):
        shutil.copy(ROOT / file, copy)
    for folder in (copy / layer / feature for layer in LAYERS for feature in features):
        shutil.rmtree(folder, ignore_errors=True)
    code = SCRIPT.read_text("utf-8")
    return run(
        sys.executable, "-c", code, ROOT, " ".join(features), *blend, cwd=tmp_path, timeout=300
    )


@pytest.fixture(scope="module")
def match_file(tmp_path_factory):
    """A take of a tennis match, beside which Ana walks."""
    from sets import fresh_scene

    fresh_scene()
    api.add_tennis()
    api.add_agent("Ana", (-3, 7.5, 0), route=[api.add_key_location("Gate", (3, 7.5, 0))])
    api.simulate(1.5)
    path = tmp_path_factory.mktemp("match") / "match.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


@pytest.mark.parametrize("features", [["tennis"], FEATURES], ids=["tennis", "all"])
@pytest.mark.slow
def test_a_file_that_used_it_still_simulates_and_bakes(features, match_file, tmp_path):
    kept = use_without(features, tmp_path, match_file).partition("kept:")[2].split()
    assert {"tennis/match", "tennis/ball"} <= set(kept)


@pytest.mark.slow
@pytest.mark.parametrize("feature", [each for each in FEATURES if each != "tennis"])
def test_the_rest_is_enabled_without(feature, tmp_path):
    """Those that say that they need it go with it."""
    use_without([feature, *(each for each in FEATURES if feature in needs(each))], tmp_path)


def test_editors_are_told_of_every_feature_s_calls():
    source = (ROOT / "ivihumans_addon" / "api.py").read_text("utf-8")
    assert len(FEATURES) >= 8
    assert [each for each in FEATURES if f"features.{each}.calls import *" not in source] == []
