"""Sort selected objects into pieces of furniture, since one chair may be many objects."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ....core.actions.smart_objects.furniture_shapes import Form
from ....core.actions.smart_objects.seat_finding import find_perches
from ...base.units import world_matrix
from ..scenery.animated import moves_itself

_TOUCH, _THIN, _OFF_FLOOR = 0.02, 0.24, 0.15  # metres

# The shape of some objects with their children, if they have any.
FormOf = Callable[[Sequence[Any]], Form | None]


class Assembly(NamedTuple):
    holder: Any  # which gets the action
    loose: tuple[Any, ...] = ()  # parts that are not its children


def fasten(whole: Assembly) -> bool:
    """Parent its loose parts to its holder, if that moves none. Returns whether it is one now."""
    holder, parts = whole.holder, (whole.holder, *whole.loose)
    tied = (each.library or each.override_library or moves_itself(each) for each in parts)
    siblings = all(each.parent == holder.parent and each.parent_type == "OBJECT" for each in parts)
    if whole.loose and (any(tied) or not siblings):
        return False
    for part in whole.loose:
        space = world_matrix(part) @ part.matrix_basis.inverted_safe()
        part.parent = holder
        part.matrix_parent_inverse = world_matrix(holder).inverted_safe() @ space
    return True


def assemblies(objects: Sequence[Any], form_of: FormOf) -> list[Assembly]:
    """A parent stands for its children, unless it only groups several seats."""
    chosen, under = set(objects), dict[Any, list[Any]]()
    for obj in dict.fromkeys(objects):
        above = obj.parent
        while above and above not in chosen:
            above = above.parent
        under.setdefault(above, []).append(obj)

    def among(siblings: list[Any]) -> list[Assembly]:
        found, singles = [], []
        for obj in siblings:
            inner = among([each for each in under.get(obj, ()) if form_of([each])])
            forms = [form_of([each.holder, *each.loose]) for each in inner]
            if sum(bool(form and not _is_slight(form)) for form in forms) > 1:
                found += inner
            else:
                singles.append(obj)
        return found + _joined(singles, form_of)

    return among(under.get(None, []))


def _is_slight(form: Form) -> bool:
    return bool(form.size.min() < _THIN)


def _joined(objects: list[Any], form_of: FormOf) -> list[Assembly]:
    forms = {obj: form for obj in objects if (form := form_of([obj]))}
    found = [Assembly(obj) for obj in objects if obj not in forms]
    for group in _touching(forms):
        floor = min(forms[obj].foot[2] for obj in group)
        standing = [obj for obj in group if forms[obj].foot[2] < floor + _OFF_FLOOR]
        bulky = [obj for obj in standing if not _is_slight(forms[obj])]
        if len(group) in (1, len(bulky)):
            found += [Assembly(obj) for obj in group]
            continue
        whole = [obj for obj in bulky if any(p.backed for p in find_perches(forms[obj], False))]
        if len(whole) > 1:
            found += [Assembly(obj) for obj in bulky]
            continue
        holder = max(whole or group, key=lambda obj: forms[obj].size[0] * forms[obj].size[1])
        found.append(Assembly(holder, tuple(obj for obj in group if obj != holder)))
    return found


def _touching(forms: dict[Any, Form]) -> list[list[Any]]:
    groups = {obj: [obj] for obj in forms}
    ends = {obj: (form.points.min(axis=0), form.points.max(axis=0)) for obj, form in forms.items()}
    lows, highs = np.reshape(list(ends.values()), (-1, 2, 3)).swapaxes(0, 1)
    near = (lows[:, None] < highs + _TOUCH).all(axis=2)
    for (i, one), (j, other) in combinations(enumerate(forms), 2):
        apart = not (near[i, j] and near[j, i]) or groups[one] is groups[other]
        if not apart and _meets(forms[one], forms[other]) and _meets(forms[other], forms[one]):
            joined = groups[one] + groups[other]
            groups.update(dict.fromkeys(joined, joined))
    return list({id(group): group for group in groups.values()}.values())


def _meets(one: Form, other: Form) -> bool:
    """Whether none of the first's own sides parts the two."""
    along = (other.points - one.foot) @ one.axes.T
    half = one.size[:2] / 2 + _TOUCH
    return bool((along.min(axis=0) < half).all() and (along.max(axis=0) > -half).all())
