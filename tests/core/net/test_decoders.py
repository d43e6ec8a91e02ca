"""Seeded fuzzing: whatever the bytes, a decoder gives sound data or raises `Breach`."""

import json
import math
import random
import re
import socket
from contextlib import closing
from pathlib import Path

import pytest
from ivihumans.ivihumans_addon.core.motion.skeleton import Part
from ivihumans.ivihumans_addon.core.net import protocol
from ivihumans.ivihumans_addon.core.net.faces.codecs import encode_lips
from ivihumans.ivihumans_addon.core.net.forms import read
from ivihumans.ivihumans_addon.core.net.protocol import Breach, Close, MessageKind
from ivihumans.ivihumans_addon.core.net.requests import REQUESTS, read_hello
from ivihumans.ivihumans_addon.core.net.server import Server
from ivihumans.ivihumans_addon.core.net.server_messages import NOTICES, UNKNOWN_NOTICE
from ivihumans.ivihumans_addon.core.net.world import World
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from requests_by_example import EXAMPLES, mutated
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

PAGE = (Path(__file__).parents[3] / "docs/reference/protocol.md").read_text(encoding="utf-8")
HELLO = {"type": "hello", "protocol": 1, "token": "the token", "name": "Jo", "role": "guest"}
WORLD = {
    "type": "world",
    "agents": [{"name": "Ana", "id": 1, "height": 1.7}],
    "objects": [{"name": "Crate", "centre": [0, 0, 0], "movable": True}],
    "pieces": [{"object": 0, "shape": 0, "colour": [1] * 4, "matrix": [0.5] * 12}],
}


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        filler = chance.choice([chance.randbytes(chance.randint(0, 4)), b"\xff" * 4, bytes(4)])
        data[at : at + chance.choice([0, len(filler), len(filler), 999])] = filler
    return bytes(data)


def leaves(value):
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from leaves(each)
    else:
        yield value


def test_the_page_and_the_code_agree():
    assert {each["type"] for each in EXAMPLES} == set(REQUESTS)
    for request in EXAMPLES:
        read(json.dumps(request), REQUESTS)
        assert all(re.search(f'[`"]{word}[`?"]', PAGE) for word in (request["type"], *request))
    shown = [json.loads(each) for each in re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)]
    read_hello(json.dumps(shown[0]))
    assert len([read(json.dumps(each), NOTICES | REQUESTS) for each in shown[1:]]) == 8
    assert all(str(code.value) in PAGE for code in Close if code != Close.LOST)
    assert protocol.PARTS[:8] == tuple(part.name.lower() for part in Part)
    assert tuple(posture.name.lower() for posture in Posture) == protocol.POSTURES


def test_requests():
    chance, passed = random.Random(1), 0
    for _ in range(10_000):
        example = chance.choice([*EXAMPLES, HELLO])
        source = json.dumps(mutated(example, chance))
        if chance.random() < 0.3:
            source = damaged(source.encode(), chance).decode(errors="replace")
        try:
            request = read_hello(source) if example is HELLO else read(source, REQUESTS)
        except Breach as breach:
            assert str(breach).isprintable()
            continue
        passed += 1
        for leaf in leaves(request):
            assert leaf is None or type(leaf) in (int, float, str, bool)
            assert leaf.encode() if isinstance(leaf, str) else abs(leaf or 0) < 2**31
    assert 500 < passed < 5000


@pytest.mark.slow
def test_what_a_guest_is_told():
    chance, passed = random.Random(2), 0
    triangle = protocol.AGENT_ROW.pack(0, 1, *range(8))[8:] + bytes(8) + b"\1\0\0\0\2\0\0\0"
    binaries = [
        protocol.AGENTS_HEADER.pack(MessageKind.AGENTS, 1, 0.5)
        + protocol.AGENT_ROW.pack(0, 1, *range(8)),
        protocol.PLACES_HEADER.pack(MessageKind.PLACES) + protocol.PLACE_ROW.pack(0, 1, *range(12)),
        protocol.SHAPE_HEADER.pack(MessageKind.SHAPE, 1, 0, 3, 1) + triangle,
        protocol.RELAY_HEADER.pack(MessageKind.FACE, 256, 0) + encode_lips({"jawOpen": 1.0}),
    ]
    texts = [
        WORLD,
        {"type": "said", "agent": "Ana", "text": "Hi", "seconds": 1},
        {"type": "company", "clients": [{"name": "Jo", "agent": "Ana", "objects": ["Crate"]}]},
        {"type": "undriven", "agent": 0},
    ]
    for _ in range(2500):
        world, spoilt = World(), chance.choice(texts + binaries)
        try:
            for each in (
                *texts,
                *binaries[:3],
                binaries[2],
                *binaries[3:] * (spoilt is binaries[3]),
            ):
                if isinstance(each, bytes):
                    world.note_binary(damaged(each, chance) if each is spoilt else each)
                else:
                    source = json.dumps(mutated(each, chance) if each is spoilt else each)
                    world.note(read(source, NOTICES, UNKNOWN_NOTICE))
        except Breach:
            continue
        passed += 1
        assert set(world.agents) <= {each["name"] for each in world.cast}
        assert all(map(math.isfinite, leaves([world.rows, [p or () for p in world.places]])))
        for vertices, triangles in world.shapes.values():
            assert all(map(math.isfinite, vertices)) and max(triangles) < len(vertices) / 3
    assert 250 < passed < 2000


@pytest.fixture
def server():
    server = Server("the token", patience=60)
    yield server
    server.close("")


def opened(server):
    """A socket, and the bytes of a handshake for it."""
    opening = ClientProtocol(uri := parse_uri(server.address))
    request = opening.connect().serialize()
    return closing(socket.create_connection((uri.host, uri.port))), request


def frame(opcode, data, last=True):
    return Frame(opcode, data, last).serialize(mask=True)


def test_bytes_on_the_wire(server):
    chance, admitted = random.Random(3), []
    hello = json.dumps(HELLO).encode()
    for number in range(300):
        connection, request = opened(server)
        frames = frame(Opcode.TEXT, hello[:9], False) + frame(Opcode.PING, b"")
        frames += frame(Opcode.CONT, hello[9:]) + frame(Opcode.BINARY, b"\1abc")
        pieces = [request, frames]
        if number % 10:
            pieces[number % 3 > 0] = damaged(pieces[number % 3 > 0], chance)
        with connection as sender:
            for piece in [b"".join(pieces)] if number % 4 == 1 else pieces:
                sender.sendall(piece)
                peers = server.poll()
                server.flush()
        for peer in peers + server.poll():
            admitted.append(number)
            peer.drop(Close.DONE, "")
            server.forget(peer)
    assert set(range(0, 300, 10)) <= set(admitted) and len(admitted) < 200
    server.poll()
    assert not (server._arriving or server._admitted or server._leaving)


def test_those_who_never_say_hello_are_sent_away(server):
    connection, request = opened(server)
    with connection as silent:
        silent.sendall(request)
        server.poll()
        server.clock += 15.1
        server.poll()
        assert silent.makefile("rb").read().endswith(b"Say hello within 15 s.")
