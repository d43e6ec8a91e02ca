import bpy
import every_area
import ivihumans
import pytest


@pytest.fixture(scope="session")
def every_area_file(tmp_path_factory):
    """Made by today's code, unlike the one in `formats`. Tests do not write to it."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    ivihumans.register()
    return every_area.make(tmp_path_factory.mktemp("every area") / "every area.blend")


@pytest.fixture
def authored(every_area_file):
    """Its scene, newly opened."""
    ivihumans.register()
    bpy.ops.wm.open_mainfile(filepath=str(every_area_file))
    return bpy.context.scene
