"""`ivihumans serve` under 32 clients and 200 agents, for five minutes. It reads Linux's /proc."""

import os
import signal
import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import monotonic, sleep
from typing import Any

import numpy as np

from .figure import Figure

AGENTS, MINDS, GUESTS = 200, 16, 16
SECONDS = 300
_WARMING = 20  # seconds before the five minutes
_REJOINING = 5  # seconds between two clients' leaving and coming back


def _save_scene(path: Path) -> None:
    """People with senses who cross a 40 m square for ever, round smart parcels."""
    import bpy
    import sets
    from ivihumans import api
    from sets import fresh_scene

    fresh_scene()
    api.set_walkable(sets.floor(44, 44))
    for number in range(GUESTS):
        x, y = number % 4 * 9 - 13.5, number // 4 * 9 - 13.5
        parcel = sets.box(f"Parcel {number}", (x, y, 0), (x + 0.3, y + 0.3, 0.3))
        api.tag(parcel)
    places = [f"Gate {number}" for number in range(8)]
    for name, angle in zip(places, np.arange(8) * np.pi / 4, strict=True):
        api.add_key_location(name, (19 * np.cos(angle), 19 * np.sin(angle), 0), radius=2)
    for number in range(AGENTS):
        start = (number % 20 * 1.8 - 18, number // 20 * 3 - 14, 0)
        route = [places[(number + 3 * leg) % 8] for leg in range(8)]
        api.add_agent(f"Agent {number}", start, route=route, loop=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path))


class _Player:
    """It walks about and talks. A guest also moves a parcel now and then."""

    def __init__(self, address: str, token: str, number: int) -> None:
        from ivihumans import client

        self.number, self.is_guest = number, number < GUESTS
        self._random, self._next = np.random.default_rng(number), 0.0
        role = "guest" if self.is_guest else "mind"
        self.client = client.Client(address, token, name=f"client {number}", role=role)
        self._has_asked, self._looked = False, (0, 0.0)
        self.delays: list[float] = []

    def act(self, now: float) -> None:
        me, random = self.client, self._random
        me.poll()
        if me.name and not self._has_asked:
            self._has_asked = True
            me.send("take", agent=f"Agent {self.number}")
        if any(result["id"] == self._looked[0] for result in me.results):
            self.delays.append(monotonic() - self._looked[1])
        me.results.clear()
        if not me.agent or now < self._next:
            return
        self._next = now + random.uniform(1, 3)
        self._looked = me.look(None), monotonic()
        me.walk((*random.uniform(-18, 18, 2), 0))
        if random.random() < 0.1:
            me.say("Mind the parcels.")
        if self.is_guest and random.random() < 0.1:
            name = f"Parcel {self.number}"
            centre = next(each["centre"] for each in me.world.objects if each["name"] == name)
            me.send("grab", object=name)
            me.send("move", object=name, position=np.add(centre, (*random.random(2), 0)))
            me.send("let_go", object=name)


def _megabytes(server: Any) -> float:
    pages = int(Path(f"/proc/{server.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def _cpu_seconds(server: Any) -> float:
    fields = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _load(server: Any, address: str, token: str, seconds: float) -> Iterator[Figure]:
    """A client that is dropped raises, and so ends the benchmark."""
    players = [_Player(address, token, number) for number in range(GUESTS + MINDS)]
    world = players[0].client.world
    while world.time < _WARMING:
        for player in players:
            player.act(world.time)
        sleep(0.01)
    began, simulated, cpu = monotonic(), world.time, _cpu_seconds(server)
    memory, delays, rejoined = [], [], 0
    for player in players:
        player.delays.clear()
    # In simulated seconds, so that a slow machine records as much.
    while (elapsed := world.time - simulated) < seconds:
        if len(memory) < elapsed:
            memory.append(_megabytes(server))
        if (rejoined + 1) * _REJOINING < min(elapsed, seconds - _REJOINING):
            leaver = players[1 + rejoined % (len(players) - 1)]
            leaver.client.close()
            delays += leaver.delays
            players[leaver.number], rejoined = _Player(address, token, leaver.number), rejoined + 1
        for player in players:
            player.act(world.time)
        sleep(0.01)
    waited, cpu = monotonic() - began, _cpu_seconds(server) - cpu
    delays += [delay for player in players for delay in player.delays]
    holding = sum(bool(each["agent"]) for each in world.company)
    first, last = np.median(memory[: len(memory) // 5]), np.median(memory[-len(memory) // 5 :])
    growth = 100 * (last / first - 1)
    yield Figure("Clients that hold an agent at the end", holding, "", "32", holding == 32)
    yield Figure("Agents that a guest sees", len(world.rows), "", "200", len(world.rows) == AGENTS)
    yield Figure("Server's memory, median of the first minute", first, "MB")
    yield Figure("Server's memory, median of the fifth minute", last, "MB")
    yield Figure("Its growth", growth, "%", "flat: under 2%", growth < 2)
    yield Figure("Simulated seconds in a second", elapsed / waited)
    yield Figure("Server's CPU seconds in a simulated second", cpu / elapsed)
    yield Figure("From a task to its result, median", 1000 * np.median(delays), "ms")
    yield Figure("The same, 99th percentile", 1000 * np.percentile(delays, 99), "ms")
    for player in players:
        player.client.close()


def run(seconds: float = SECONDS) -> Iterator[Figure]:
    from serving import command_server

    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder) / "square.blend", Path(folder) / "served.blend"
        _save_scene(source)
        options = ("--seconds", 2 * SECONDS, "--wait-for", GUESTS + MINDS)
        with command_server(source, output, *options) as (server, address, token):
            yield from _load(server, address, token, seconds)
            server.send_signal(signal.SIGINT)
            if server.wait():
                raise RuntimeError("The server did not save its take.")
        yield Figure("The saved file, with the take", output.stat().st_size / 1e6, "MB")
