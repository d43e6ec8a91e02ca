"""Rewire a Piper model as it loads, so that its timing and its randomness are ours to give.

An ONNX file is a protocol buffer. The numbers here are those of the fields in onnx.proto.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ...problems import AuthoringError

_GRAPH = 7  # of a model
_NODE, _INPUT, _OUTPUT = 1, 11, 12  # of a graph
_TAKES, _GIVES, _OPERATION = 1, 2, 4  # of a node
_FLOATS = b"\x12\x04\x0a\x02\x08\x01"  # a value's type: a tensor of float32, of any shape

PROPOSED = "proposed_lengths"


class Rewired(NamedTuple):
    """The model, and the names of its new ends. It also gives `PROPOSED`."""

    model: bytes
    lengths: str  # takes (1, 1, ids) the hops for which each id lasts
    rhythm: str  # takes (1, 2, ids) the noise from which lengths are proposed
    timbre: str  # takes (1, channels, hops) the noise from which the sound is made
    like_timbre: str  # gives something of that shape


def rewired(model: bytes) -> Rewired:
    """VITS rounds its lengths in its one Ceil, and draws noise before and after that."""
    try:
        top = list(_fields(memoryview(model)))
        (graph,) = (value for number, value, _ in top if number == _GRAPH)
        kept, found = [], {b"Ceil": [], b"RandomNormalLike": []}
        for number, value, whole in _fields(graph):
            node = {n: bytes(v) for n, v, _ in _fields(value)} if number == _NODE else {}
            if (operation := node.get(_OPERATION)) in found:
                found[operation].append((node[_TAKES], node[_GIVES]))
            else:
                kept.append(whole)
        ((unrounded, lengths),), ((_, rhythm), (like, timbre)) = found.values()
    except (ValueError, IndexError, KeyError) as error:
        raise AuthoringError("is damaged, or is no Piper model") from error
    ceil = {_TAKES: unrounded, _GIVES: PROPOSED.encode(), _OPERATION: b"Ceil"}
    kept.append(_field(_NODE, *(_field(*each) for each in ceil.items())))
    kept += [_field(_INPUT, _field(1, name), _FLOATS) for name in (lengths, rhythm, timbre)]
    kept += [_field(_OUTPUT, _field(1, name), _FLOATS) for name in (PROPOSED.encode(), like)]
    others = (whole for number, _, whole in top if number != _GRAPH)
    names = (name.decode() for name in (lengths, rhythm, timbre, like))
    return Rewired(b"".join([*others, _field(_GRAPH, *kept)]), *names)


def _fields(data: memoryview) -> Iterator[tuple[int, memoryview, memoryview]]:
    """Each field's number, its value if that is no whole number, and all its bytes."""
    at = 0
    while at < len(data):
        key, start = _number_at(data, at)
        if key & 7 in (0, 2):
            number, start = _number_at(data, start)
            end = start + number * (key & 7 == 2)
        else:
            end = start + {1: 8, 5: 4}[key & 7]
        if end > len(data) or key < 8:
            raise ValueError
        yield key >> 3, data[start:end], data[at:end]
        at = end


def _number_at(data: memoryview, at: int) -> tuple[int, int]:
    """And where it ends."""
    number = 0
    for place in range(10):
        number |= (data[at + place] & 127) << 7 * place
        if data[at + place] < 128:
            return number, at + place + 1
    raise ValueError


def _field(number: int, *parts: bytes | memoryview) -> bytes:
    head, size = [number << 3 | 2], sum(map(len, parts))
    while size > 127:
        head.append(size & 127 | 128)
        size >>= 7
    return b"".join([bytes([*head, size]), *parts])
