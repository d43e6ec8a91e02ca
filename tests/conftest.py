import atexit
import os
import sys

import pytest

# No test, and no process that one starts, sees the packs that the user has installed.
os.environ["IVIHUMANS_PACKS"] = os.path.join(os.devnull, "packs")  # noqa: PTH118


def pytest_collection_modifyitems(config, items):
    """A bare `pytest` runs the quick tier. Tests that are named, or chosen by -m, all run."""
    if config.args_source == pytest.Config.ArgsSource.TESTPATHS and not config.option.markexpr:
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_sessionfinish(exitstatus):
    """bpy 4.5 hangs on exit while any class is registered, and a Rigify rig registers several."""

    def leave():
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(int(exitstatus))

    atexit.register(leave)


@pytest.fixture(autouse=True)
def kernels_are_called_as_compiled():
    from signatures import unforeseen_calls

    yield
    assert not (calls := unforeseen_calls()), f"in no kernel_specimens.py: {calls}"


@pytest.fixture
def scene():
    """An empty scene in a fresh file, with the add-on registered."""
    from sets import fresh_scene

    return fresh_scene()


@pytest.fixture(scope="session")
def test_data():
    """The folder of files that other people made."""
    from outside_data import DATA

    if not DATA.is_dir():
        pytest.skip(f"no test data at {DATA}; set IVIHUMANS_TEST_DATA")
    return DATA


@pytest.fixture
def people_installed(test_data, monkeypatch):
    """MakeHuman's packs, which the test must only read."""
    monkeypatch.setenv("IVIHUMANS_PACKS", str(test_data))


@pytest.fixture
def play_story(tmp_path):
    """Plays a story file in the windowed Blender. Its screenshots go to `tmp_path`."""
    from windowed import play

    if not os.environ.get("BLENDER"):
        pytest.skip("set BLENDER to a windowed Blender")
    return lambda story: play(os.environ["BLENDER"], story, tmp_path)
