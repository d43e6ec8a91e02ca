"""Contact for two, on baked rigs and meshes: palms, eyes, hugs, and a captured handshake."""

import os
from collections.abc import Iterator

import bpy
import contacts
import numpy as np
import sets
from ivihumans import api
from outside_data import DATA

from .figure import Figure, under

VERBS = ("SHAKE_HANDS", "HIGH_FIVE", "HAND_OVER", "HOLD_HANDS", "HUG")
PAIRS = ((1.75, 1.7, False), (1.58, 1.9, False), (1.92, 1.1, False), (1.8, 1.65, True))


def run() -> Iterator[Figure]:
    os.environ["IVIHUMANS_PACKS"] = str(DATA)
    for kind in ("GENERATED", "REALISTIC", "CHARACTER"):
        for verb in VERBS:
            yield from _worst(kind, verb)
    sets.fresh_scene()
    contacts.stage_pairs([("SHAKE_HANDS", 1.72, 1.75, False)], kind="GENERATED")
    api.bake(take := api.simulate(5))
    ours = contacts.baked_handshake(take)
    for name, captured in contacts.captured_handshake(DATA).items():
        yield Figure(f"Handshake, {name}: captured", captured)
        yield Figure(f"Handshake, {name}: baked", ours[name])


def _worst(kind: str, verb: str) -> Iterator[Figure]:
    sets.fresh_scene()
    cases = [(verb, *pair) for pair in PAIRS]
    if kind == "CHARACTER":
        bpy.ops.import_scene.gltf(filepath=str(DATA / "characters" / "makehuman_mixamo.glb"))
        rig = next(each for each in bpy.data.objects if each.type == "ARMATURE")
        cases = [(verb, first, rig, sits) for first, _, sits in PAIRS[1::2]]
    if verb == "HOLD_HANDS":  # The sitter's chair would be in their way, and part them.
        cases = [case for case in cases if not case[3]]
    contacts.stage_pairs(cases, kind="REALISTIC" if kind == "REALISTIC" else "GENERATED")
    api.bake(take := api.simulate(11))
    gaps, errors = np.array([contacts.measure_lane(take, n, verb) for n in range(len(cases))]).T
    what = f"{kind.title()}, {verb}, worst of {len(cases)} pairs"
    if verb == "HUG":
        yield Figure(f"{what}: overlap", 100 * gaps.max(), "cm")
    else:
        yield under(f"{what}: palms", 100 * gaps.max(), "cm", 2)
    if not np.isnan(errors).all():
        yield Figure(f"{what}: gaze", float(np.nanmax(errors)), "°")
