"""Update the last bake's objects in place from a new bake's, and retire those without a use."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ....core.cast.shading import TINTS
from ...base.datablocks.aside import ASIDE, FOR_GOOD, bake_collection, shelve, unshelve
from ...base.datablocks.merging import merge
from ...base.datablocks.replacing import SHARED, discard, discard_unused, held_by, successor
from ...base.datablocks.states import AS_MADE, as_made, record, state_of
from ...base.keyframes.layering import bare
from ...base.objects import in_scene
from ...base.stamps import AGENT, BAKED, LOOK, ORIGINAL, ROLE, SOURCE, put
from .bones import reproportion
from .infer_records import guess_records
from .ledger import HUMAN, data_of, enlist, key_of, made, record_made, release
from .meshes import MARKS, reshape
from .work import worked_on


@contextmanager
def renewed(
    scene: bpy.types.Scene, fresh: list[Any], before: dict[Any, Any] | None = None
) -> Iterator[dict[Any, Any]]:
    """Put new objects, which have roles and are recorded, in the scene.

    Where the last bake has an object in the same role, or `before` names one, that one stays and is
    made like the new. Yields what stands for each new object and its data, which are then deleted.
    """
    known = {key_of(obj): obj for obj in made(scene)}
    pairs = {new: old for new in fresh if (old := known.get(key_of(new)))}
    pairs = _without_misfits(scene, pairs if before is None else before)
    standing: dict[Any, Any] = {each: each for new in fresh for each in (new, *data_of(new))}
    for new, old in pairs.items():
        standing[new] = old
        standing |= dict.fromkeys(data_of(new)[1:], getattr(old.data, "shape_keys", None))
        standing |= dict(_data_pairs(new, old))
    replaced = {each for old in pairs.values() for b in (old, *data_of(old)) for each in held_by(b)}
    successors: dict[Any, Any] = {}
    for new, old in pairs.items():
        unshelve(scene, old)
        _update(new, old, standing, successors)
    newcomers = [obj for obj in fresh if obj not in pairs]
    for obj in newcomers:
        if not in_scene(scene, obj):
            bake_collection(scene).objects.link(obj)
        if any(key_of(each).agent == key_of(obj).agent for each in pairs):
            _repoint(obj, standing)
    enlist(scene, [standing[obj] for obj in fresh])
    yield standing
    replaced |= {each for new in pairs for each in held_by(new)}
    bpy.data.batch_remove(list(pairs))
    discard_unused(replaced)


def _data_pairs(new: Any, old: Any) -> list[tuple[Any, Any]]:
    """Not a copied character's armatures, which are as the original's is now."""
    if new.type == "ARMATURE" and ORIGINAL in new:
        return []
    return list(zip(data_of(new), data_of(old), strict=False))


def _without_misfits(scene: bpy.types.Scene, pairs: dict[Any, Any]) -> dict[Any, Any]:
    """An armature that lacks a bone which the bake keys is set aside, with its body."""
    misfits = {
        key_of(old).agent
        for new, old in pairs.items()
        if new.type == old.type == "ARMATURE" and ORIGINAL not in new
        if not set(new.data.bones.keys()) <= set(old.data.bones.keys())
    }
    unfit = [o for o in made(scene, *HUMAN) if key_of(o).agent in misfits and ORIGINAL not in o]
    unfit += [old for new, old in pairs.items() if new.type != old.type and old not in unfit]
    for obj in unfit:
        shelve(scene, obj, FOR_GOOD)
    for obj in unfit:
        release(obj)
    return {new: old for new, old in pairs.items() if old not in unfit}


def _repoint(obj: Any, standing: dict[Any, Any]) -> None:
    """Have a new object, such as a face, use the armature that stays."""
    inverse, kind = obj.matrix_parent_inverse.copy(), obj.parent_type
    for block in (obj, *data_of(obj)):
        merge(block, block, state_of(block), lambda target, _: standing.get(target, target))
    obj.parent_type, obj.matrix_parent_inverse = kind, inverse


def _update(new: Any, old: Any, standing: dict[Any, Any], successors: dict[Any, Any]) -> None:
    def resolve(target: Any, now: Any) -> Any:
        if now and isinstance(target, SHARED) and BAKED in target and BAKED in now:
            return successor(now, target, successors)
        return standing.get(target, target)

    blocks = [(new, old), *_data_pairs(new, old)]
    for _, kept in blocks:
        bare(kept)
    is_unsure = AS_MADE not in old and not guess_records(blocks)
    if len(blocks) > 1 and new.type == "MESH":
        reshape(old, new, successors, is_unsure)
        for mark in set(MARKS) & set(new.data.keys()):
            put(old.data, mark, new.data[mark])
        if (key := new.data.shape_keys) and old.data.shape_keys and len(blocks) == 2:
            standing[key] = old.data.shape_keys
            standing[key][BAKED] = True
            record(standing[key])
            blocks.append((key, standing[key]))
    elif len(blocks) > 1 and new.type == "ARMATURE":
        reproportion(old.data, new.data)
    for source, kept in blocks:
        base = as_made(kept)
        merge(source, kept, base, resolve)
        # Names stay, as a Cryptomatte or a script finds things by them.
        record(kept, as_made(source) | {"name": base.get("name")})
    for mark in {ROLE, AGENT, SOURCE, LOOK, *TINTS} & set(new.keys()):
        old[mark] = new[mark]


def retire(scene: bpy.types.Scene, objects: Iterable[Any]) -> None:
    """Delete objects of the bake's. Those that the artist has worked on are set aside instead."""
    leaving = [obj for obj in objects if ASIDE not in obj or obj.visible_get()]
    kept = worked_on(leaving)
    # A human stays whole.
    whole = {key_of(obj).agent for obj in kept if obj[ROLE] in HUMAN}
    kept |= {obj for obj in leaving if obj[ROLE] in HUMAN and key_of(obj).agent in whole}
    for obj in (obj for obj in leaving if obj in kept):
        shelve(scene, obj)
    discard(obj for obj in leaving if obj not in kept)
    if leaving:
        enlist(scene, [])


def renew_all(scene: bpy.types.Scene, kind: str, fresh: list[Any]) -> list[Any]:
    """Make these the bake's objects of one kind. Returns what stands for each."""
    if not (fresh or made(scene, kind)):
        return []
    for obj in fresh:
        record_made(obj)
    with renewed(scene, fresh) as standing:
        kept = [standing[obj] for obj in fresh]
    retire(scene, set(made(scene, kind)) - set(kept))
    return kept
