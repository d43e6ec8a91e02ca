"""Enabling loads no compiler."""

import sys

import pytest
from commands import run


@pytest.mark.slow
def test_importing_needs_no_blender_and_enabling_loads_no_compiler():
    code = "import sys, ivihumans; assert 'bpy' not in sys.modules; ivihumans.register(); "
    loaded = set(run(sys.executable, "-c", code + "print(*sys.modules)", timeout=60).split())
    ours = {name.removeprefix("ivihumans.ivihumans_addon.") for name in loaded}
    assert "blender.base.properties.scenes" in ours
    assert not loaded & {"numba", "networkx", "embreex"}


@pytest.mark.slow
def test_a_program_that_only_imports_the_api_ends():
    assert "Row" in run(sys.executable, "-c", "from ivihumans import api; print(api.Row)")
