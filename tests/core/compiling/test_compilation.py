import time

import pytest
from ivihumans.ivihumans_addon.core import kernels
from ivihumans.ivihumans_addon.core.compiling.compilation import Compilation, is_compiled
from ivihumans.ivihumans_addon.core.problems import AuthoringError


@pytest.mark.slow
def test_a_worker_that_dies_is_reported_and_ends_the_others(tmp_path, monkeypatch):
    monkeypatch.setattr(kernels, "_cache_folder", tmp_path)
    compilation = Compilation()
    compilation._workers[0].kill()
    with pytest.raises(AuthoringError, match="The compiler stopped with code"):
        while not compilation.poll():
            time.sleep(0.02)
    assert all(worker.returncode is not None for worker in compilation._workers)
    assert not is_compiled()
