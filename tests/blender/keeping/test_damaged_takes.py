"""A damaged take is reported, and costs nothing else."""

import hashlib
import io
import json
import os
import tracemalloc
import zipfile
from contextlib import suppress
from dataclasses import replace
from random import Random

import bpy
import numpy as np
import pytest
from every_area import add_tennis_scene
from ivihumans import api
from ivihumans.ivihumans_addon.core.schemas import schemas
from ivihumans.ivihumans_addon.core.take.validate import sound_take
from snapshots import differences, snapshot


def entry():
    return bpy.context.scene.ivihumans.takes[0]


def store(data):
    """With a digest that fits, as in a file that someone has tampered with."""
    entry().holder = bpy.data.texts.new("Take")
    entry().holder["data"], entry().digest = data, hashlib.sha1(data).hexdigest()
    bpy.context.scene.ivihumans.active_take = 0


def with_members(data, changes):
    """Each is bytes or an array to put in the archive, or None to leave one out."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w", 8) as new:
        members = {name.removesuffix(".npy"): old.read(name) for name in old.namelist()}
        for name, member in (members | changes).items():
            if isinstance(member, np.ndarray):
                with new.open(f"{name}.npy", "w") as file:
                    np.save(file, member)
            elif member is not None:
                new.writestr(f"{name}.npy", member)
    return buffer.getvalue()


def with_header(data, **changes):
    header = json.loads(np.load(io.BytesIO(data))["header"].tobytes()) | changes
    return with_members(data, {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})


def claiming(shape):
    buffer = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(buffer, header)
    return buffer.getvalue()


def flip(data, place):
    return data[:place] + bytes([data[place] ^ 0x10]) + data[place + 1 :]


def set_bytes(change):
    def accident():
        entry().holder["data"] = change(entry().holder.pop("data"))

    return accident


ACCIDENTS = {
    "truncated": set_bytes(lambda data: data[: len(data) // 2]),
    "flipped": set_bytes(lambda data: flip(data, len(data) // 3)),
    # No checksum of the archive's own covers its list of names.
    "renamed record": set_bytes(lambda data: flip(data, data.rindex(b"records/drags"))),
    "not bytes": set_bytes(lambda _data: 7),
    "no bytes": lambda: entry().holder.pop("data"),
    "no block": lambda: bpy.data.texts.remove(entry().holder),
}


@pytest.mark.slow
@pytest.mark.parametrize("accident", ACCIDENTS)
def test_the_authoring_opens_and_the_take_can_be_discarded(authored, accident):
    whole = snapshot()
    api.stored_take()
    ACCIDENTS[accident]()
    bpy.ops.wm.save_as_mainfile(filepath=bpy.path.abspath("//hurt.blend"))
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    assert all("ivihumans.take" in line for line in differences(whole, snapshot()))
    opened = snapshot()
    for use in (api.stored_take, api.bake, lambda: api.mind_at(bpy.data.objects["Ana"], 9)):
        with pytest.raises(api.AuthoringError, match=r"damaged|deleted"):
            use()
    with pytest.raises(api.AuthoringError, match="Unlock them, or discard it"):
        api.simulate(0.1)
    assert not differences(opened, snapshot())
    assert bpy.ops.ivihumans.remove_take() == {"FINISHED"} and api.stored_take() is None
    assert api.simulate(0.1) is api.stored_take()


@pytest.mark.slow
def test_another_take_can_be_baked_beside_a_damaged_one(authored):
    take = api.stored_take()
    store(b"nothing")
    api.bake(take, [bpy.data.objects["Guide"]])
    assert api.baked_rig("Guide").animation_data.action


@pytest.mark.slow
def test_every_truncation_and_flipped_byte_is_refused_or_harmless(authored):
    data, random = entry().holder["data"], np.random.default_rng(0)
    for place in random.integers(0, len(data), 60).tolist():
        for hurt in (data[:place], flip(data, place)):
            entry().holder = bpy.data.texts.new("Hurt")
            entry().holder["data"] = hurt
            with pytest.raises(api.AuthoringError, match="damaged"):
                api.stored_take()
            # Without the digest, a date in the archive may change unnoticed.
            try:
                sound_take(hurt)
            except api.AuthoringError as error:
                assert "damaged" in str(error)


@pytest.mark.slow
def test_hostile_sizes_are_refused_before_memory_is_taken(authored):
    data, huge = entry().holder["data"], np.array([10**6, 10**3, 3])
    throughout = {"tracks/root/throughout": np.zeros(1, "f4"), "tracks/root/shape": huge}
    hostile = [
        with_members(data, {"tracks/root/shape": huge}),
        with_members(data, {"tracks/root/shape": np.array([97, 10**6, 3])}),
        with_members(data, {"tracks/root/shape": np.array([97, 2**62, 4])}),
        with_members(data, throughout),
        with_members(data, {"records/more": claiming((2**50,))}),
        with_members(data, {"records/more": np.array([print], object)}),
        with_members(data, {"header": np.frombuffer(b"[" * 10**5, np.uint8)}),
        with_header(data, seconds=80_000),
        with_header(data, seconds=float("nan")),
        with_header(data, timeline={"fps": 1e12}),
        with_header(data, heights=[1.7]),
        with_header(data, events=[[0, None, "saw", 3]]),
    ]
    buffer = io.BytesIO(data)
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.writestr("records/bomb.npy", b"")
        archive.getinfo("records/bomb.npy").file_size = 2**31
    for each in (*hostile, buffer.getvalue()):
        tracemalloc.start()
        try:
            with pytest.raises(api.AuthoringError, match="damaged"):
                sound_take(each)
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
        # numpy reports even what it has failed to get.
        assert peak < 2**23 or peak >= 2**53, hostile.index(each)


def test_a_newer_take_says_so(authored):
    store(with_header(entry().holder["data"], version=99, names=None))
    with pytest.raises(api.AuthoringError, match="newer IViHumans"):
        api.stored_take()


def injuries(record):
    """Each way to hurt a record, by name."""
    yield "missing", None
    yield "a number", np.array(3)
    yield "other type", np.zeros(3, [("other", "f4")])
    yield "folded", record[None]
    yield "empty", record[:0]
    yield "short", record[:-1]
    if record.dtype.names is None:
        yield "garbage", np.full_like(record, 111)
        for text in (b"{}", b"[[1, 2]]", b"null") if record.dtype == np.uint8 else ():
            yield text.decode(), np.frombuffer(text, np.uint8)
    for field in record.dtype.names or ():
        kind = record.dtype[field].base.kind
        wrong = {"i": (-100, 100), "u": (255,), "f": (np.nan, np.inf), "b": ()}.get(kind, ("[]",))
        for value in wrong:
            hurt = record.copy()
            hurt[field] = value
            yield f"{field} {value}", hurt


def uses_of(name, folder):
    """All that reads this record."""
    if name.startswith("tennis/"):
        yield from (api.tennis_score, lambda: api.simulate_from(10, 0.5))
        yield from [api.bake] * bool(os.getenv("EVERY_INJURY"))
        return
    ana, ben = bpy.data.objects["Ana"], bpy.data.objects["Ben"]
    if name.startswith("minds/"):
        yield lambda: [api.mind_at(agent, 60) for agent in (ana, ben)]
        yield lambda: api.export_attention(folder / "attention.csv")
    else:
        yield lambda: (api.thought_at(ben, 20), api.lateness_of(ben))
        yield lambda: (api.scenes_of(api.stored_take()), api.references_of(api.stored_take()))
        yield lambda: api.bake(agents=[ana if name.startswith("performers") else ben])
    yield lambda: api.simulate_from(*((28, 1.25) if os.getenv("EVERY_INJURY") else (10, 0.5)))


def test_the_file_has_every_kind_of_record(authored):
    listed = {
        name for each in schemas() for group in (each.tables, *each.together) for name in group
    }
    others = {name for name in listed if not name.startswith("tennis/")}
    assert others ^ set(api.stored_take().records) == {
        "behaviour/calls",  # damaged in test_carrying_on.py
        "gestures/replaced",
        "minds/former",
        "performers/pictures",
    }


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("director", ["minds/", "performers/"])
def test_those_uses_work_on_a_whole_take(authored, tmp_path, director):
    store(api.stored_take().to_bytes())
    for use in uses_of(director, tmp_path):
        use()
    assert api.stored_take().seconds < 2


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "director",
    ["minds", "actions", "crowds", "behaviour", "sketch", "story", "performers", "drags", "tennis"],
)
def test_a_damaged_record_is_reported_or_does_no_harm(authored, tmp_path, director):
    """One of the injuries that pass is put to use. With EVERY_INJURY set, all are, in minutes."""
    if director == "tennis":
        add_tennis_scene()
        store(api.stored_take().to_bytes())
    take, passed = api.stored_take(), []
    for name in (name for name in take.records if name.startswith(director)):
        for injury, record in injuries(take.records[name]):
            records = {n: r for n, r in {**take.records, name: record}.items() if r is not None}
            data = replace(take, records=records).to_bytes()
            try:
                sound_take(data)
            except api.AuthoringError as error:
                assert "damaged" in str(error)
            else:
                passed.append((name, injury, data))
                assert injury not in ("a number", "other type", "agent 100", "time nan"), name
    for name, injury, data in passed if os.getenv("EVERY_INJURY") else [Random(0).choice(passed)]:
        print(name, injury)
        for use in uses_of(name, tmp_path):
            store(data)
            with suppress(api.AuthoringError):
                use()
