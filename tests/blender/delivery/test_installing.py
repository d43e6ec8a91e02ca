"""The two ways in for a user: pip from a git URL, and the extension's zip."""

import json
import os
import platform
import shutil
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pytest
from commands import run
from movies import watch
from packaging.requirements import Requirement

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
NOT_SHIPPED = ("examples", "tests", "benchmarks", "tools", "docs")

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="installs the Linux build"
)


def with_dependencies(names):
    for name in names:
        yield (found := distribution(name))
        needs = map(Requirement, found.requires or ())
        yield from with_dependencies(n.name for n in needs if not n.marker or n.marker.evaluate())


def environment(folder, packages):
    """A Python with these packages and no others. They are linked, since bpy alone is 1 GB."""
    venv.create(folder, symlinks=True)
    site = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    for found in with_dependencies(packages):
        for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
            if not (site / top).exists():
                (site / top).symlink_to(found.locate_file(top))
    for hook in Path(sysconfig.get_path("purelib")).glob("leave_early.pth"):  # see .ci/oldest
        shutil.copy(hook, site)
    return folder / "bin" / "python", site


def isolated(folder):
    """How to run a Blender that has a clean profile, away from the working tree."""
    return {"cwd": folder, "env": os.environ | {"BLENDER_USER_RESOURCES": str(folder / "profile")}}


@pytest.fixture(scope="module")
def sources():
    """Every file that git has or would take."""
    listed = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    return [name for name in listed.splitlines() if (ROOT / name).exists()]


@pytest.fixture(scope="module")
def modules(sources):
    return {n for n in sources if n.endswith(".py") and n.split("/")[0] not in NOT_SHIPPED}


@pytest.fixture(scope="module")
def blender_alone(tmp_path_factory):
    return environment(tmp_path_factory.mktemp("blender"), ["bpy"])[0]


@pytest.fixture(scope="module")
def installed_from_git(tmp_path_factory, sources):
    repository = tmp_path_factory.mktemp("ivi-humans")
    for name in sources:
        (repository / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, repository / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run(*git, *step, cwd=repository)
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    python, site = environment(
        tmp_path_factory.mktemp("pip"), {Requirement(need).name for need in needs}
    )
    # Or pip would replace another version of bpy, through the link, in the suite's own Python.
    source = ("--no-deps", f"git+{repository.as_uri()}")
    run(sys.executable, "-m", "pip", "--python", python, "install", *source)
    return python.with_name("ivihumans"), site / "ivihumans"


@pytest.fixture(scope="module")
def demo(installed_from_git, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    printed = run(installed_from_git[0], "demo", "--frames", "100-103", **isolated(folder))
    return folder, printed


@pytest.mark.slow
def test_the_wheel_holds_every_module(installed_from_git, modules):
    package = installed_from_git[1]
    assert {str(path.relative_to(package)) for path in package.rglob("*.py")} == modules


@pytest.mark.slow
def test_the_demo_runs_from_a_git_url(demo):
    folder, printed = demo
    assert "Simulating" in printed and "Rendering" in printed
    frames = watch(folder / "diner.mp4").frames
    assert frames.shape == (4, 360, 640, 3)
    assert 80 < frames.mean() < 190 and frames.std() > 40
    # The camera stands still, so only people can change the picture.
    assert 0.002 < (np.abs(frames[-1] - frames[0]).max(axis=2) > 40).mean() < 0.3


@pytest.mark.slow
def test_the_baked_demo_plays_without_the_add_on(demo, blender_alone, tmp_path):
    script = HERE / "scripts" / "play_baked.py"
    run(blender_alone, script, demo[0] / "diner.blend", **isolated(tmp_path))
    played = json.loads((tmp_path / "result.json").read_text())
    assert played["seconds"] == 12 and not played["needs_scripts"]
    middles, heights = np.array(played["middles"]), np.array(played["heights"])
    walked = np.linalg.norm(np.diff(middles, axis=0), axis=2).sum(axis=0)
    assert 6 <= len(walked) <= 10 and (walked > 2).sum() >= 4  # others sit, or wait
    assert ((heights > 1.2) & (heights < 2.0)).all()


@pytest.mark.slow
def test_the_zip_installs_and_simulates(blender_alone, modules, tmp_path):
    python = sysconfig.get_python_version()
    builder = [sys.executable, ROOT / "tools" / "build_extension.py", "--output", tmp_path]
    printed = run(*builder, "--platform", "linux-x64", "--python", python)
    assert "Success parsing TOML" in printed
    (archive,) = tmp_path.glob("*.zip")
    with zipfile.ZipFile(archive) as contents:
        names = contents.namelist()
        version = tomllib.loads(contents.read("blender_manifest.toml").decode())["version"]
    assert archive.name == f"ivihumans-{version}-linux-x64-py{python}.zip"
    assert {name for name in names if name.endswith(".py")} == modules
    wheels = {Path(name).name.split("-")[0] for name in names if name.endswith(".whl")}
    assert wheels == {
        "embreex",
        "llvmlite",
        "locket",
        "networkx",
        "numba",
        "pillow",
        "websockets",
        "onnxruntime",
        "piper_tts",
    }

    run(blender_alone, HERE / "scripts" / "use_extension.py", archive, **isolated(tmp_path))

    used = json.loads((tmp_path / "result.json").read_text())
    assert used["importable_before"] == []
    assert Path(used["numba"]).is_relative_to(tmp_path / "profile")
    assert ["arrived", "Door"] in used["events"] and ["saw", "Crate"] in used["events"]
    assert (tmp_path / "people.glb").is_file()
    assert '"done"' in (tmp_path / "hall-batch" / "takes.csv").read_text("utf-8")
    assert not list((tmp_path / "profile" / "extensions" / "user_default").rglob("*.nbi"))
