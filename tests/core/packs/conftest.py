import pytest
from ivihumans.ivihumans_addon.core.packs.makehuman import MAKEHUMAN
from ivihumans.ivihumans_addon.core.packs.store import Store


@pytest.fixture
def store(tmp_path, test_data):
    return Store(tmp_path / "Zoë's packs", MAKEHUMAN)
