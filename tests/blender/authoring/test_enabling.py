"""Enabling loads no compiler, and finds every module that declares something."""

import re
import sys
from importlib.util import resolve_name
from pathlib import Path

import ivihumans
import pytest
from commands import run

ROOT = Path(ivihumans.__file__).parent


def test_importing_needs_no_blender_and_enabling_loads_no_compiler():
    code = "import sys, ivihumans; assert 'bpy' not in sys.modules; ivihumans.register(); "
    loaded = set(run(sys.executable, "-c", code + "print(*sys.modules)").split())
    ours = {name.removeprefix("ivihumans.ivihumans_addon.") for name in loaded}
    assert "blender.base.properties.scenes" in ours
    assert not loaded & {"numba", "networkx", "embreex"}


@pytest.mark.parametrize("declaration", ["FEATURE =", "LAYERS =", "def detach"])
def test_no_module_is_left_off_its_list(declaration):
    from ivihumans import registration
    from ivihumans.ivihumans_addon.blender.pipeline import feature as features
    from ivihumans.ivihumans_addon.blender.pipeline.viewport import handlers as viewport

    holder, names = {
        "FEATURE =": (features, features._MODULES),
        "LAYERS =": (viewport, viewport._MODULES),
        "def detach": (registration, registration._MODULES + registration._STATEFUL),
    }[declaration]
    files = (ROOT / "ivihumans_addon" / "blender").rglob("*.py")
    found = [file for file in files if re.search(f"(?m)^{declaration}", file.read_text("utf-8"))]
    modules = {".".join(("ivihumans", *f.relative_to(ROOT).with_suffix("").parts)) for f in found}
    assert modules and modules <= {resolve_name(name, holder.__package__) for name in names}
