"""Work out how an object was made that dates from before this was recorded.

The new bake's object in its role serves as the model. Where the two differ, the artist is right.
"""

import json
from typing import Any

import numpy as np

from ...base.datablocks.mesh_layers import topology_of
from ...base.datablocks.states import State, as_made, record, state_of
from ...base.stamps import BAKED, IDS, LOOK, PAINTS
from .meshes import MARKS, SHAPE, Match, points_of, record_shape, slots_of

# A difference in these is the new bake's.
_PLACED = ("location", "rotation_", "parent", "matrix_parent_inverse", "data", "constraints[")


def guess_records(blocks: list[tuple[Any, Any]]) -> bool:
    """From new and old objects, and then their data. False if sculpting cannot be told."""
    new, old = blocks[0]
    now, model = state_of(old), as_made(new)
    theirs = tuple(path for path in now.keys() - model.keys() if path.endswith('"]'))
    guess: State = {p: v for p, v in model.items() if not p.startswith(_PLACED)}
    guess |= {p: v for p, v in now.items() if p.startswith(_PLACED) and not p.startswith(theirs)}
    is_mesh = len(blocks) > 1 and new.type == "MESH"
    is_sure = not is_mesh or (LOOK in new and old.get(LOOK) == new[LOOK]) or _are_alike(old, new)
    own = ("rest[",) if is_sure else SHAPE
    for source, kept in blocks:
        made = guess if kept == old else as_made(source)
        record(
            kept,
            made | {p: v for p, v in state_of(kept).items() if p.startswith(own) and p in made},
        )
    if is_mesh:
        mesh = old.data
        if is_sure:
            for mark in {*MARKS} & {*new.data.keys()} - {*mesh.keys()}:
                mesh[mark] = new.data[mark]
        else:
            record_shape(mesh, _guess_slots(mesh, new.data))
        names = [as_made(m).get("name") if m and BAKED in m else "" for m in mesh.materials]
        if PAINTS in new.data:
            record(mesh, as_made(mesh) | {"materials": names + [""] * len(new.data.materials)})
    return is_sure or IDS in old.data or old.display_type == "WIRE"


def _are_alike(old: Any, new: Any) -> bool:
    alike = topology_of(old.data) == topology_of(new.data) and IDS not in old.data
    return alike and np.allclose(points_of(old.data), points_of(new.data), rtol=0, atol=1e-5)


def _guess_slots(mesh: Any, model: Any) -> Any:
    """Each slot stands for what the model wears where its faces are. Returns each face's slot."""
    slots = slots_of(mesh)
    if PAINTS not in model or not len(slots):
        return slots
    there = Match(model, points_of(model), mesh).of(slots_of(model), "FACE")
    worn, paints, first = json.loads(model[PAINTS]), [], {}
    for slot, material in enumerate(mesh.materials):
        if not (own := slots == slot).any():
            paints.append([])
            continue
        like = int(np.bincount(there[own]).argmax())
        paints.append([] if like in first else worn[like])
        if first.setdefault(like, slot) != slot and material and BAKED not in material:
            slots[own] = first[like]  # The artist gave some of those faces a material.
    mesh[PAINTS] = json.dumps(paints)
    return slots
