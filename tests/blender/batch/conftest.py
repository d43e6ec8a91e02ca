import json
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from commands import process, wait_for

PRIVATE = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler on loopback, started as the manual has it. `add_worker` gives a process."""
    from distributed import Client

    home = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def dask(*arguments):
            return stack.enter_context(process(sys.executable, "-m", "dask", *arguments, cwd=home))

        card = home / "scheduler.json"
        scheduler = dask("scheduler", *PRIVATE, "--port", 0, "--scheduler-file", card)
        wait_for(lambda: card.exists() and card.read_text().rstrip().endswith("\n}"), scheduler)
        address = json.loads(card.read_text())["address"]
        client = stack.enter_context(Client(address, set_as_default=False))
        options = ("--nthreads", 1, "--no-nanny", "--local-directory", home)
        yield SimpleNamespace(
            address=address,
            add_worker=lambda: dask("worker", address, *PRIVATE, *options),
            tasks=lambda: client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)),
        )


@pytest.fixture
def yard(scene):
    """Ana walks 6 m to a gate, past a crowd that wanders. A camera looks down on them."""
    import sets
    from ivihumans import api
    from sets import add_camera

    api.set_walkable(sets.floor(10, 8))
    api.add_key_location("Gate", (3, 0, 0))
    api.add_agent("=Anaïs", (-3, 0, 0), route=["Gate"], senses=False)
    api.populate("Folk", count=3, senses=False)
    add_camera((0, -0.01, 16), (0, 0, 0))
    scene.frame_end = 72
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    return scene
