"""Build the extension's zips: one for each platform and Python, each with its own wheels."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from importlib.metadata import files
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))

# Blender's name for each platform, and the wheel tags that suit it.
PLATFORMS = {
    "linux-x64": ("manylinux_2_28_x86_64", "manylinux2014_x86_64"),
    "windows-x64": ("win_amd64",),
    "macos-arm64": ("macosx_13_0_arm64",),
}
# What each Python's manifest adds. Blender's own builds moved to 3.13 with 5.1, but Linux
# distributions build older Blenders on it too, so that zip has no lower limit of its own.
PYTHONS = {"3.11": {"blender_version_max": "5.1.0"}, "3.13": {}}
# Blender has these. A second numpy would shadow its own for every add-on.
PROVIDED = ("bpy", "numpy")


def _run(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, *arguments], check=True)


def _copy_sources(stage: Path) -> None:
    """The same files as in the Python wheel."""
    patterns = ["LICENSE", "*.py", *PROJECT["tool"]["setuptools"]["package-data"]["ivihumans"]]
    for source in (path for pattern in patterns for path in ROOT.glob(pattern)):
        target = stage / source.relative_to(ROOT)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)


def _download_wheels(stage: Path, platform: str, python: str) -> list[str]:
    wanted = [each for each in PROJECT["project"]["dependencies"] if not each.startswith(PROVIDED)]
    options = ["--quiet", "--no-deps", "--only-binary=:all:", f"--python-version={python}"]
    options += [f"--platform={tag}" for tag in PLATFORMS[platform]]
    _run("-m", "pip", "download", *options, "--dest", stage / "wheels", *wanted)
    return sorted(f"./wheels/{wheel.name}" for wheel in (stage / "wheels").iterdir())


def build(platform: str, python: str, folder: Path) -> Path:
    """Build one zip with Blender's own builder, and pass it through Blender's own validator."""
    blender_ext = next(str(f.locate()) for f in files("bpy") or () if f.name == "blender_ext.py")
    archive = folder / f"ivihumans-{PROJECT['project']['version']}-{platform}-py{python}.zip"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        stage = Path(temporary)
        _copy_sources(stage)
        wheels = _download_wheels(stage, platform, python)
        added = {"platforms": [platform], "wheels": wheels, **PYTHONS[python]}
        manifest = "".join(f"{key} = {json.dumps(value)}\n" for key, value in added.items())
        manifest += (ROOT / "blender_manifest.toml").read_text(encoding="utf-8")
        (stage / "blender_manifest.toml").write_text(manifest, encoding="utf-8")
        _run(blender_ext, "build", "--source-dir", stage, "--output-filepath", archive.absolute())
    _run(blender_ext, "validate", archive)
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", action="append", choices=PLATFORMS, help="default: all")
    parser.add_argument("--python", action="append", choices=PYTHONS, help="default: all")
    parser.add_argument("--output", type=Path, default=ROOT / "dist", help="default: dist/")
    options = parser.parse_args()
    try:
        for platform, python in product(options.platform or PLATFORMS, options.python or PYTHONS):
            build(platform, python, options.output)
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)  # The tool has said why.


if __name__ == "__main__":
    main()
