import json
import os
import random
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

import bpy
import numpy as np
import psutil
import pytest
from commands import process
from furnishings import chair, hungry, open_claims, problems, room, snack, subjects
from ivihumans import api, client
from ivihumans.ivihumans_addon.blender.features.net import hosting, recovering
from ivihumans.ivihumans_addon.blender.features.net.access import require_access
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import live_run
from ivihumans.ivihumans_addon.core.net.forms import read
from ivihumans.ivihumans_addon.core.net.protocol import Breach
from ivihumans.ivihumans_addon.core.net.requests import REQUESTS
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from requests_by_example import EXAMPLES, mutated
from serving import answer, party, within
from shoots import arrivals, walker

BAD_MESSAGES = {
    '{"type": "walk", "to": [NaN, 0, 0]}': 4000,
    '{"type": "walk", "to": [1e999, 0, 0]}': 4000,
    '{"type": "say", "text": "\\ud800"}': 4000,
    '{"type": "say", "text": "hi", "sound": "voice.wav"}': 4000,
    '{"type": "' + "é" * 500 + '"}': 4000,
    "[" * 60_000: 4000,
    b"": 4000,
    b"\x03" + bytes(20): 4000,
    b"\x01" + bytes(5000): 4000,
    b"\x01" + b"\xff" * 40: 4000,
    "x" * 70_000: 1009,
}


@pytest.fixture
def ana(scene):
    room(20)
    walker("Bo", (-8, -4), (8, -4))
    return walker("Ana", (-2, 0), (1, 0))


def listening():
    """The addresses on which this process listens."""
    found = []
    for path in list(Path("/dev/fd").iterdir()):
        try:
            with socket.socket(fileno=os.dup(int(path.name))) as each:
                if each.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN):
                    found.append(each.getsockname()[0])
        except OSError:
            continue
    return found


@pytest.mark.skipif(sys.platform == "win32", reason="it has no /dev/fd")
def test_it_listens_only_when_asked_and_on_loopback_and_saves_no_token(ana, tmp_path):
    api.simulate(0.1)
    assert listening() == []
    with party() as here:
        assert listening() == ["127.0.0.1"]
        bpy.context.window_manager.ivihumans_net.token = here.run.token
        here.join(agent="Ana")
        here.advance(0.2)
    assert listening() == [] and len(here.run.token) == 32
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), compress=False)
    saved = (tmp_path / "a.blend").read_bytes()
    assert b"Ana" in saved and here.run.token.encode() not in saved
    with party() as again:
        assert again.run.token != here.run.token
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
        assert listening() == [] and live_run() is None


def test_other_computers_need_online_access(scene):
    assert not bpy.app.online_access
    for host in ("localhost", "127.0.0.1", "::1"):
        require_access(host)
    with pytest.raises(AuthoringError, match="Allow Online Access"):
        require_access("another computer")


def test_a_server_that_cannot_start_leaves_nothing(scene):
    with pytest.raises(AuthoringError, match="nobody to simulate"):
        api.serve(port=0)
    for options, fault in (
        ({"token": "short"}, "8 to 256"),
        ({"patience": float("nan")}, "finite"),
        ({"wait_for": 3, "most_clients": 2}, "3 cannot come"),
    ):
        with pytest.raises(AuthoringError, match=fault):
            api.serve(port=0, **options)
    with socket.create_server(("127.0.0.1", 0)) as own, pytest.raises(AuthoringError, match="port"):
        api.serve(port=own.getsockname()[1])
    assert listening() == [] and not hosting.is_serving()


def test_joining_needs_the_token_the_version_and_room(ana):
    with party(most_clients=2) as here:
        stranger = here.knock(role="guest", token="not the token")
        assert here.ending(stranger) == (4001, "The token is wrong.") and not stranger.world.cast
        newer, rude = here.knock(), here.knock()
        newer._hello = '{"type": "hello", "protocol": 2, "passport": 1}'
        rude._hello = '{"type": "take", "agent": "Ana"}'
        assert here.ending(newer) == (4002, "This server speaks protocol 1, not 2.")
        assert here.ending(rude)[0] == 4000
        assert [here.join("Jo").name, here.join("Jo").name] == ["Jo", "Jo 2"]
        assert here.ending(here.knock())[0] == 4003


@pytest.mark.slow
def test_a_bad_message_drops_that_client_and_nothing_else(ana):
    with party() as here:
        good = here.join("good", "guest", agent="Bo")
        walk = good.walk((-5, -4, 0))
        for message, code in BAD_MESSAGES.items():
            bad = here.join("bad", agent="Ana")
            bad._send(message)
            assert here.ending(bad)[0] == code, message[:50]
        flood = here.join("flood", agent="Ana")
        for _ in range(3000):
            flood._link.send({"type": "look"})
        assert here.ending(flood)[0] == 4004
        with socket.create_connection(("127.0.0.1", int(here.run.address.split(":")[2]))) as raw:
            raw.sendall(np.random.default_rng(0).bytes(3000))
            here.advance(4)
        with pytest.raises(client.Refused, match="finite"):
            good.walk((float("nan"), 0, 0))
        assert answer(good, walk) == "done" and [c["name"] for c in here.run.clients] == ["good"]
    assert "Ana 1" in arrivals(here.run.take, "Ana") and not problems(here.run.take)


def test_a_world_that_stands_still_does_not_pile_up_requests(ana):
    with party() as here:
        mind = here.join(agent="Ana")
        last = [mind.stop() for _ in range(70)][-1]
        here.until(lambda: answer(mind, last))
        assert answer(mind, last) == "64 of your requests wait for the next step."


HOLDER = """
import sys
from ivihumans import client
with client.connect(sys.argv[1]) as me:
    me.take("Ana")
    for now in me.turns():
        if now["time"] > 0.2 and sys.argv[2] == "None":
            me.wait(60)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lockstep", "blow", "note"),
    [
        (False, "kill", "The connection was lost"),
        (False, "suspend", "Nothing was heard"),
        (True, "kill", "The connection was lost"),
        (True, None, "Its turn took over"),
    ],
)
def test_the_agent_of_a_client_that_dies_or_stalls_goes_back(ana, lockstep, blow, note):
    with party(lockstep=lockstep, wait_for=1, patience=1.5) as here:
        run, patient = here.run, within(60)
        with process(sys.executable, "-c", HOLDER, run.address, blow, token=run.token) as mind:
            run.advance(0.2, until=patient)
            if blow:
                getattr(psutil.Process(mind.pid), blow)()
            run.advance(60, until=lambda: patient() or not run.clients)
        assert note in run.notes()[-1]
        here.advance(4)
    assert subjects(run.take, "handed back") == ["mind"] and "Ana 1" in arrivals(run.take, "Ana")


@pytest.mark.slow
def test_a_guest_that_does_not_read_costs_no_memory_and_is_dropped(ana):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=420, y_subdivisions=420, location=(0, 0, 5))
    with party(patience=0.5) as here:
        deaf = here.knock(role="guest")
        here.until(lambda: deaf._hello is None)
        here.clients.remove(deaf)
        here.until(lambda: here.run.clients)
        link, backlogs = here.run._host.participants["guest"].peer.link, []

        def chatter():
            deaf._link.ping()
            deaf._link.flush()
            backlogs.append(link.backlog)
            return not here.run.clients or time.sleep(0.02)

        here.until(chatter)
        deaf._link.socket.close()
        assert "does not read" in here.run.notes()[-1] and 0 < max(backlogs) < 2**20


@pytest.fixture
def meal(scene):
    room()
    snack("Cake", 3, 0)
    hungry()
    walker("Bo", (5, -2), (-5, -2), senses=True)
    api.set_pre_roll(0.5)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0])
def test_no_run_of_well_formed_requests_upsets_the_host(meal, seed):
    chance = random.Random(seed)
    chair("Chair", 1, 1)
    with party() as here:
        clients = [here.join(role="guest", agent="Ana"), here.join(agent="Bo")]
        for _ in range(60):
            for _ in range(chance.randint(1, 9)):
                request = chance.choice(EXAMPLES)
                source = json.dumps(mutated(request, chance) if chance.random() < 0.6 else request)
                with suppress(Breach):
                    read(source, REQUESTS)
                    chance.choice(clients)._send(source)
            here.advance(chance.choice([1, 1, 1, 12]) / 24)
        assert len(here.run.clients) == 2
    assert np.abs(here.run.take.positions).max() < 7 and len(subjects(here.run.take, "guided")) > 2
    open_claims(here.run.take)


def assert_same(take, other):
    assert take.events == other.events and take.seconds == other.seconds
    assert take.records.keys() == other.records.keys()
    for name, rows in (*take.records.items(), *vars(take.tracks).items()):
        expected = other.records[name] if name in take.records else vars(other.tracks)[name]
        assert np.asarray(rows).tobytes() == np.asarray(expected).tobytes(), name


@pytest.mark.slow
def test_a_served_take_is_the_take_of_a_plain_run(meal, monkeypatch):
    monkeypatch.setattr(hosting, "_WRITING_SHARE", 1e9)
    # Carried, it is placed at every step: the take's pieces then each hold a part of that.
    api.add_step(bo := bpy.data.objects["Bo"], "PICK_UP", snack("Bun", 4, -3))
    api.add_step(bo, "WANDER")
    plain = api.simulate(9)
    with party(9) as here:
        here.advance(9)
        assert len(here.run._run.simulation.take().tracks.root) < 50, "the rest is on disk"
    assert len(plain.records["behaviour/placings"]) > 48 and len(plain.records["minds/spells"])
    assert_same(here.run.take, plain)
    assert recovering.unfinished(bpy.context.scene) is None


@pytest.mark.slow
def test_a_cancelled_run_is_recovered_as_far_as_its_file_is_whole(meal, monkeypatch):
    monkeypatch.setattr(hosting, "_WRITING_SHARE", 1e9)
    plain = api.simulate(5)
    with pytest.raises(AuthoringError, match="left unfinished"):
        api.recover_take()
    with party(9) as here:
        here.advance(5)
        here.run.cancel()
        here.run.take = plain
    assert_same(api.recover_take(), plain)
    path = recovering.unfinished(bpy.context.scene)
    path.write_bytes(path.read_bytes()[:-100])
    assert 2 <= api.recover_take().seconds < 5
    path.write_bytes(b"\xff" * 100)
    with pytest.raises(AuthoringError, match="Nothing can be recovered"):
        api.recover_take()


@pytest.mark.slow
def test_a_disk_that_cannot_be_written_loses_nothing(meal, tmp_path):
    (tmp_path / "file").touch()
    with party(5, spool=tmp_path / "file" / "take") as here:
        here.advance(5)
    (problem,) = problems(here.run.take)
    assert "in memory only" in problem
    assert np.array_equal(here.run.take.positions, api.simulate(5).positions)
