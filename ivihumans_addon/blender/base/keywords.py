"""Typed keywords for the API's calls, and the stored settings that they stand for."""

import difflib
import inspect
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import wraps
from typing import Any, ParamSpec, TypeVar, get_args

from mathutils import Vector

from ...core.arrays import Array
from ...core.problems import AuthoringError

Point = Sequence[float] | Vector | Array
Colour = Sequence[float]  # linear red, green and blue, from 0 to 1
Span = float | tuple[float, float]  # one value for all, or the range that each draws from

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class UnknownKeywordError(AuthoringError, TypeError):
    """A mistake of the author's, and what Python raises for any other call."""


class _Unchanged:
    def __repr__(self) -> str:
        return "..."


UNCHANGED = _Unchanged()  # stands in a signature for the default of a keyword of a TypedDict


def require_keywords(what: str, given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            close = difflib.get_close_matches(name, known, 1)
            mend = f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(known)}."
            raise UnknownKeywordError(f"{what} has no setting '{name}'. {mend}")


def stores(
    *groups: type, **stored_as: str
) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """Mark a call whose keywords are properties of these groups, by their names or `stored_as`.

    The manual takes their labels, limits and tooltips from there. A call that ends in
    `**keywords: Unpack[SomeTypedDict]` gets those keys in its signature, and refuses any other.
    """

    def decorate(call: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        signature = inspect.signature(call)
        signature = signature.replace(parameters=list(_spelt_out(signature)))

        @wraps(call)
        def checked(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
            require_keywords(f"{call.__name__}()", keywords, signature.parameters)
            return call(*arguments, **keywords)

        vars(checked).update(__signature__=signature, groups=groups, stored_as=stored_as)
        return checked

    return decorate


def _spelt_out(signature: inspect.Signature) -> Iterator[inspect.Parameter]:
    for each in signature.parameters.values():
        if each.kind != each.VAR_KEYWORD:
            yield each
            continue
        for name, kind in get_args(each.annotation)[0].__annotations__.items():
            yield inspect.Parameter(name, each.KEYWORD_ONLY, default=UNCHANGED, annotation=kind)


def stored_property(call: Any, keyword: str) -> Any:
    """Blender's description of the property that a call's keyword sets, or None."""
    name = getattr(call, "stored_as", {}).get(keyword, keyword)
    found = (group.bl_rna.properties.get(name) for group in getattr(call, "groups", ()))
    return next((each for each in found if each and each.type != "COLLECTION"), None)
