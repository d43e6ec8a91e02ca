"""Write docs/reference/api.md from the API's signatures, docstrings and tooltips."""

# The checker knows the package only by its relative imports.
# pyright: reportMissingImports=false

import dataclasses
import inspect
import re
import typing
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import ivihumans
from ivihumans import api, client
from ivihumans.ivihumans_addon.blender.base.arguments import plain_value
from ivihumans.ivihumans_addon.blender.base.keywords import stored_property
from ivihumans.ivihumans_addon.blender.base.listing import Listing
from ivihumans.ivihumans_addon.blender.base.properties.verbs import settable
from ivihumans.ivihumans_addon.core.actions.registry import listed_verbs
from ivihumans.ivihumans_addon.core.actions.tasks.extensions import Person
from ivihumans.ivihumans_addon.core.perception.percepts import Percepts
from ivihumans.ivihumans_addon.core.world.events import Event

PAGE = Path(__file__).parent.parent / "docs" / "reference" / "api.md"
# Titles in the sidebar's order, with their folders. Any other folder gets a section of its name.
SECTIONS = {
    "List, change and remove": ("base",),
    "Objects and senses": ("senses", "perception", "smart_objects"),
    "Ground and places": ("ground",),
    "Whiteboard": ("whiteboard",),
    "Panoramas": ("panorama",),
    "Agents": ("agents", "human", "rigs"),
    "Casts": ("casts",),
    "Packs": ("packs",),
    "Crowds": ("crowds",),
    "Behaviour": ("behaviour", "actions"),
    "Gestures and speech": ("gestures", "speech", "performers"),
    "Story": ("story",),
    "Simulate": ("runs", "check", "compiling", "minds", "batch", "take", "problems"),
    "Directing": ("directing",),
    "Shared worlds": ("net",),
    "Tennis": ("tennis",),
    "Stills": ("stills",),
    "Bake and render": ("bake", "export", "render"),
}


def public() -> dict[str, Any]:
    """Each call, listing and class under its own name, which leaves out a former one."""
    named = {name: getattr(api, name) for name in api.__all__}
    return {name: each for name, each in named.items() if getattr(each, "__name__", name) == name}


def function_of(call: Any) -> Any:
    return call.find if isinstance(call, Listing) else call


def section_of(call: Any) -> str:
    parts = function_of(call).__module__.split("ivihumans_addon.")[1].split(".")
    folder = next(each for each in parts if each not in ("blender", "core", "pipeline", "features"))
    return next((title for title, held in SECTIONS.items() if folder in held), folder.title())


def parameters(call: Any) -> list[inspect.Parameter]:
    listed = inspect.signature(function_of(call)).parameters.values()
    return [each for each in listed if each.name != "self"]


def undescribed(call: Any) -> list[str]:
    """Its keywords that neither its docstring, a tooltip nor the API's own docstring explains."""
    said = f"{function_of(call).__doc__} {api.__doc__}"
    names = (each.name for each in parameters(call))
    return [name for name in names if f"`{name}`" not in said and not stored_property(call, name)]


def _type(kind: Any) -> str:
    """As a script would write it, with no module names."""
    text = kind if isinstance(kind, str) else inspect.formatannotation(kind)
    text = re.sub(r"numpy\.ndarray\[[^]]*]]?|NDArray\[[^]]*]", "Array", text)
    text = re.sub(r"\b(?:\w+\.)+(?=\w)", "", text).replace("NoneType", "None")
    return text.replace("Sequence[float] | Vector | Array", "Point").replace("'", '"')


def _setting(call: Any, keyword: inspect.Parameter) -> Any:
    """The stored setting that describes a keyword, unless that only shares its name."""
    rna = keyword.name != "name" and stored_property(call, keyword.name)
    takes_objects = rna and rna.type == "ENUM" and "Object" in _type(keyword.annotation)
    return rna if rna and rna.description and not takes_objects else None


def _heading(name: str, call: Any) -> str:
    shown, starred = [], False
    for each in parameters(call):
        if each.kind == each.KEYWORD_ONLY and not starred:
            shown, starred = [*shown, "*"], True
        stars = {each.VAR_KEYWORD: "**", each.VAR_POSITIONAL: "*"}.get(each.kind, "")
        text = stars + each.name
        is_typed = f"`{each.name}`" not in (api.__doc__ or "") and not _setting(call, each)
        if is_typed:
            text += f": {_type(each.annotation)}"
        if each.default is not each.empty:
            default = "..." if callable(each.default) else repr(each.default).replace("'", '"')
            text += f" = {default}" if is_typed else f"={default}"
        shown.append(text)
    return f"{name}({', '.join(shown)})"


def _values(rna: Any, kind: Any) -> str:
    """What a stored keyword takes, and what it is at first."""
    if rna.type == "ENUM":
        return ", ".join(f'`"{each.identifier}"`' for each in rna.enum_items) or f"`{_type(kind)}`"
    text = f"`{_type(kind)}`"
    if rna.type in ("INT", "FLOAT") and rna.hard_min > -1e9 and rna.hard_max < 1e9:
        text += f", {rna.hard_min:.4g} to {rna.hard_max:g}"
    return text


def _at_first(rna: Any) -> str:
    if rna.type == "POINTER" or getattr(rna, "is_enum_flag", False):
        return ""
    value = plain_value(rna.default_array if getattr(rna, "is_array", False) else rna.default)
    return re.sub(r"(\.\d{3})\d+", r"\1", f"`{value!r}`".replace("'", '"'))


def _table(call: Any) -> Iterator[str]:
    rows = []
    for each in parameters(call):
        if rna := _setting(call, each):
            first = _at_first(rna) if repr(each.default) == "..." else ""
            cells = (f"`{each.name}`", _values(rna, each.annotation), first, rna.name)
            rows.append((*cells, rna.description))
    if rows:
        yield "| Keyword | Takes | At first | In the window | Meaning |\n|---|---|---|---|---|"
        yield from ("| " + " | ".join(c.replace("|", "\\|") for c in row) + " |" for row in rows)
        yield ""


def _prose(documented: Any) -> str:
    paragraphs = (inspect.getdoc(documented) or "").split("\n\n")
    return "\n\n".join(each if each[:1] in " |" else " ".join(each.split()) for each in paragraphs)


def _returned(call: Any) -> Any:
    return inspect.signature(function_of(call)).return_annotation


def _call(name: str, call: Any) -> Iterator[str]:
    returned = _type(_returned(call))
    if isinstance(call, Listing):
        returned = "list[Object]" if call.includes else "list[Row]"
    arrow = "" if returned in ("None", "Any") else f" -> {returned}"
    yield f"### {name}\n\n```python\n{_heading(name, call)}{arrow}\n```\n"
    yield _prose(function_of(call)) + "\n"
    if isinstance(call, Listing):
        adds, keywords = call.add.__name__, ", ".join(f"`{each}`" for each in call.keywords)
        yield f"[`{adds}`](#{adds}) adds one. [`change`](#change) takes {keywords}.\n"
    yield from _table(call)


def _ours(kind: Any) -> Iterator[type]:
    if inspect.isclass(kind) and kind.__module__.startswith("ivihumans"):
        yield kind
        for each in kind.__annotations__.values() if issubclass(kind, tuple) else ():
            yield from _ours(each)
    for each in typing.get_args(kind):
        yield from _ours(each)


def _methods(kind: Any) -> Iterator[str]:
    """Its own that are described. The others are for the add-on itself."""
    for name, each in vars(kind).items():
        is_value = isinstance(each, property | cached_property)
        if name[0] != "_" and (is_value or inspect.isfunction(each)) and each.__doc__:
            heading = name if is_value else _heading(name, each)
            yield f"- `{heading}`: {' '.join(_prose(each).split())}"


def _class(kind: Any) -> Iterator[str]:
    yield f"### {kind.__name__}\n"
    if not (kind.__doc__ or "").startswith(f"{kind.__name__}("):  # as Python makes one up
        yield _prose(kind) + "\n"
    for base in _ours(kind.__base__):
        yield f"It has all of [`{base.__name__}`](#{base.__name__.lower()}).\n"
    names = getattr(kind, "_fields", ())
    if dataclasses.is_dataclass(kind):
        names = [each.name for each in dataclasses.fields(kind) if each.name[0] != "_"]
    if names:
        yield "It has " + ", ".join(f"`{name}`" for name in names) + ".\n"
    if methods := list(_methods(kind)):
        yield "\n".join(methods) + "\n"


def _verbs() -> Iterator[str]:
    yield "| Verb | In the window | Does | Target | Parameters |\n|---|---|---|---|---|"
    for name, verb in sorted((each.name, each) for each in listed_verbs()):
        kinds = ", ".join(str(each.name).lower() for each in verb.target)
        target = kinds if verb.needs_target or not kinds else f"{kinds}, or none"
        taken = ", ".join(f"`{each.name}`" for each in settable(verb))
        yield f"| `{name}` | {verb.label} | {verb.tooltip} | {target} | {taken} |"
    yield "\n| Parameter | In the window | Meaning |\n|---|---|---|"
    every = {(p.name, p.label, p.tooltip) for verb in listed_verbs() for p in settable(verb)}
    yield from (f"| `{name}` | {label} | {tooltip} |" for name, label, tooltip in sorted(every))
    yield ""


def page() -> str:
    ivihumans.register()
    sections: dict[str, list[str]] = {title: [] for title in SECTIONS}
    classes: dict[type, None] = dict.fromkeys((Event, Percepts, Person))
    for name, each in public().items():
        if inspect.isclass(each):
            classes[each] = None
        else:
            sections.setdefault(section_of(each), []).extend(_call(name, each))
            classes |= dict.fromkeys(_ours(_returned(each)))
    ordered = sorted(classes, key=lambda kind: kind.__name__)
    sections["Verbs"] = list(_verbs())
    sections["What calls return"] = [line for kind in ordered for line in _class(kind)]
    sections["The client"] = [_prose(client) + "\n", *_call("connect", client.connect)]
    for kind in (client.Client, client.Refused, client.Disconnected):
        sections["The client"] += _class(kind)
    titles = [title for title, lines in sections.items() if lines]
    links = (f"[{title}](#{title.lower().replace(',', '').replace(' ', '-')})" for title in titles)
    lines = [
        "<!-- Written by tools/api_reference.py. Edit the docstrings and tooltips, and run it. -->",
        "# Python API\n",
        "[Scripting](../guides/scripting.md) shows these calls at work.\n",
        _prose(api) + "\n",
        " · ".join(links) + "\n",
    ]
    for title in titles:
        lines += [f"## {title}\n", *sections[title]]
    return "\n".join(lines).rstrip() + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
