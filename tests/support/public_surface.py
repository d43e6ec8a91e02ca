"""All that scripts, files and shells rely on, as lines of text. Run it to add today's to the list.

A line states one fact, so that an addition leaves every earlier line as it was.
"""

import argparse
import inspect
import re
from pathlib import Path
from unittest.mock import patch

import bpy
import ivihumans
from ivihumans import api
from ivihumans.ivihumans_addon import cli
from snapshots import default_of

LIST = Path(__file__).parent.parent / "blender" / "keeping" / "formats" / "public.txt"


def public_surface():
    ivihumans.register()
    return sorted({*_calls(), *_operators(), *_stored(), *_flags(_parser(), "ivihumans")})


def _parser():
    with patch.object(argparse.ArgumentParser, "parse_args", autospec=True) as parse:
        cli.main([])
    return parse.call_args.args[0]


def _calls():
    for name in api.__all__:
        yield f"api.{name}"
        if inspect.isfunction(call := getattr(api, name)):
            yield from parameters(f"api.{name}", call)


def parameters(name, call):
    """A new parameter passes if it has a default, and moves no other."""
    listed = list(inspect.signature(call).parameters.values())
    variable = (inspect.Parameter.VAR_KEYWORD, inspect.Parameter.VAR_POSITIONAL)
    needed = [p.name for p in listed if p.default is p.empty and p.kind not in variable]
    yield f"{name} needs ({', '.join(needed)})"
    for place, each in enumerate(listed):
        where = f"argument {place + 1}" if each.kind == each.POSITIONAL_OR_KEYWORD else "keyword"
        default = "" if each.default is each.empty else f" = {each.default!r}"
        said = "**" if each.kind == each.VAR_KEYWORD else each.name
        yield f"{name} {where} {said}{re.sub(' at 0x[0-9a-f]+', '', default)}"


def _operators():
    for name in dir(bpy.ops.ivihumans):
        yield f"operator ivihumans.{name}"
        for rna in getattr(bpy.ops.ivihumans, name).get_rna_type().properties[1:]:
            # Only a file stores an item's number.
            yield from _property(f"operator ivihumans.{name} {rna.identifier}", rna, numbers=False)


def _stored():
    for owner in (bpy.types.Scene, bpy.types.Object):
        for rna in owner.bl_rna.properties:
            if rna.identifier.startswith("ivihumans"):
                yield from _property(f"stored {owner.__name__}.{rna.identifier}", rna)


def _property(path, rna, numbers=True):
    if rna.type in ("POINTER", "COLLECTION"):
        group, path = rna.fixed_type, path + "[]" * (rna.type == "COLLECTION")
        if not isinstance(group, bpy.types.PropertyGroup):
            yield f"{path}: {group.identifier}"
            return
        for each in group.properties:
            if not re.fullmatch("rna_type|name|.*_shown", each.identifier):
                yield from _property(f"{path}.{each.identifier}", each, numbers)
        return
    # A file leaves out what is at its default, so another default would change its meaning.
    yield f"{path}: {rna.type.lower()} = {default_of(rna)!r}"
    for item in rna.enum_items if rna.type == "ENUM" else ():
        yield f"{path} item {item.identifier}{f' is {item.value}' * numbers}"


def _flags(parser, command):
    yield f"command {command}"
    needed = [each.dest for each in parser._actions if each.required and each.option_strings]
    yield f"command {command} needs ({', '.join(needed)})"
    for place, action in enumerate(each for each in parser._actions if not each.option_strings):
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from _flags(inner, f"{command} {name}")
        else:
            yield from _argument(f"command {command} argument {place + 1}", action)
    for action in parser._actions:
        for flag in set(action.option_strings) - {"-h", "--help"}:
            yield from _argument(f"command {command} {flag}", action)


def _argument(path, action):
    yield f"{path} = {action.default}"
    yield from (f"{path} choice {choice}" for choice in action.choices or ())


if __name__ == "__main__":
    earlier = LIST.read_text().splitlines() if LIST.exists() else []
    LIST.write_text("\n".join(sorted({*earlier, *public_surface()})) + "\n")
