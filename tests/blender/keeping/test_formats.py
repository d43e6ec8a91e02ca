"""Files of every format so far open whole, and nothing public is removed or changed."""

import re

import bpy
import pytest
import zstandard
from format_file import FOLDER, facts
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.versions import FORMAT_VERSION
from public_surface import holds, stored_defaults, takes

EVERY_FORMAT = pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))


def open_format(version):
    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / f"format_{version}.blend"))
    return (FOLDER / f"format_{version}.txt").read_text(encoding="utf-8").splitlines()


def lost(expected, found):
    return sorted(set(expected) - set(found))


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_lost_value_would_show(scene):
    expected = open_format(1)
    bpy.data.objects["Ana"].ivihumans.agent.property_unset("height")
    assert lost(expected, facts()) == ["Object Ana: ivihumans.agent.height = 1.6"]


@pytest.mark.slow
@EVERY_FORMAT
def test_it_names_no_folder_of_a_machine(version):
    with zstandard.open(FOLDER / f"format_{version}.blend") as file:  # which bpy brings
        plain = file.read()
    assert b"//wave.bvh" in plain
    assert not re.findall(rb"(?<!tracks)/(?:tmp|home|root|work|Users)/[ -~]*", plain)


@EVERY_FORMAT
def test_what_it_leaves_out_or_stores_by_number_means_the_same(scene, version):
    """A line may leave the list only with a migration, and a test of that."""
    listed = (FOLDER / f"format_{version}_defaults.txt").read_text().splitlines()
    assert len(listed) > 500 and not lost(listed, stored_defaults())


def test_what_the_released_manual_shows_still_works(scene):
    listed = (FOLDER / "public.txt").read_text().splitlines()
    assert len(listed) > 100 and not [line for line in listed if not holds(line)]


@pytest.mark.parametrize(
    "line",
    ["api.fly", "api.bake(speed)", "ivihumans bake --fly", "ivihumans fly", "scene.ivihumans.fly"],
)
def test_a_lost_name_would_show(scene, line):
    assert not holds(line)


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
    assert takes(later, "(a, b=1)") == passes
