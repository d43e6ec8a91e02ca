"""Files of every format so far open whole, and nothing public is removed or changed."""

import re

import bpy
import pytest
import zstandard
from format_file import FOLDER, facts
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.versions import FORMAT_VERSION
from public_surface import LIST, parameters, public_surface

EVERY_FORMAT = pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))


def open_format(version):
    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / f"format_{version}.blend"))
    return (FOLDER / f"format_{version}.txt").read_text(encoding="utf-8").splitlines()


def lost(expected, found):
    return sorted(set(expected) - set(found))


@EVERY_FORMAT
@pytest.mark.filterwarnings("ignore")
def test_it_opens_whole_and_can_be_worked_on(scene, version):
    expected = open_format(version)
    assert len(expected) > 400 and not lost(expected, facts())
    take = api.stored_take()
    api.bake(agents=[bpy.data.objects["Guide"]])
    again = api.simulate_from(10, 0.5)
    assert again.names == take.names
    assert again.positions[:9] == pytest.approx(take.positions[:9], nan_ok=True)


def test_a_lost_value_would_show(scene):
    expected = open_format(1)
    bpy.data.objects["Ana"].ivihumans.agent.property_unset("height")
    assert lost(expected, facts()) == ["Object Ana: ivihumans.agent.height = 1.6"]


@EVERY_FORMAT
def test_it_names_no_folder_of_a_machine(version):
    with zstandard.open(FOLDER / f"format_{version}.blend") as file:  # which bpy brings
        plain = file.read()
    assert b"//wave.bvh" in plain
    assert not re.findall(rb"(?<!tracks)/(?:tmp|home|root|work|Users)/[ -~]*", plain)


def test_nothing_public_is_removed_or_changed(scene):
    """After an addition, run tests/support/public_surface.py to hold that too."""
    listed = LIST.read_text().splitlines()
    assert len(listed) > 1000 and not lost(listed, public_surface())


@pytest.mark.parametrize(
    ("later", "passes"),
    [
        (lambda a, b=1, c=2, *, d=3: None, True),
        (lambda a, c=2, b=1: None, False),
        (lambda a, b=2: None, False),
        (lambda z, b=1: None, False),
        (lambda a, b=1, *, c: None, False),
    ],
)
def test_only_additions_pass(later, passes):
    assert (not lost(parameters("f", lambda a, b=1: None), parameters("f", later))) == passes
