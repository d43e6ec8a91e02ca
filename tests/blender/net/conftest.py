import shutil

import pytest
from ivihumans.ivihumans_addon.blender.features.net import recovering


@pytest.fixture(autouse=True)
def own_folder_of_takes(tmp_path, monkeypatch):
    monkeypatch.setattr(recovering, "_folder", lambda: tmp_path / "takes")


@pytest.fixture
def node():
    """The command that runs a script with a WebSocket client built in."""
    if not shutil.which("node"):
        pytest.skip("install Node 20 or later")
    return "node", "--experimental-websocket", "--no-warnings"
