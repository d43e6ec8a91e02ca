"""Compare today's calls, commands and stored properties with those that a release promised."""

import argparse
import ast
import inspect
import re
from unittest.mock import patch

import bpy
from ivihumans import api, client
from ivihumans.ivihumans_addon import cli
from ivihumans.ivihumans_addon.core.actions.tasks.extensions import Person
from snapshots import default_of

# By what the manual's examples call them.
OWNERS = {"api": api, "client": client, "me": client.Client, "person": Person}
OWNERS["run"] = inspect.signature(api.serve).return_annotation


def holds(line):
    """Whether a program that relies on a line of formats/public.txt still works."""
    owner, _, rest = line.partition(".")
    if owner in OWNERS:
        name, bracket, rest = rest.partition("(")
        found = getattr(OWNERS[owner], name, None)
        return bool(found) and (not bracket or takes(found, bracket + rest))
    if line.startswith("scene."):
        group, name = line.split(".")[1:]
        return hasattr(getattr(bpy.context.scene, group, None), name)
    return _has_command(line.split()[1:])


def takes(call, released):
    """Whether `call` takes all that the signature `released` did. A default of ... is any."""
    old = ast.parse(f"def _{released}: ...").body[0].args
    new = {n: p for n, p in inspect.signature(call).parameters.items() if n != "self"}
    in_order = [name for name, each in new.items() if each.kind < each.VAR_POSITIONAL]
    by_place = old.posonlyargs + old.args
    padded = [None] * (len(by_place) - len(old.defaults)) + old.defaults + old.kw_defaults
    defaults = {
        each.arg: default and ast.unparse(default)
        for each, default in zip(by_place + old.kwonlyargs, padded, strict=True)
    }
    needed = {
        name
        for name, each in new.items()
        if each.default is each.empty and each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    }
    return (
        in_order[: len(by_place)] == [each.arg for each in by_place]
        and needed <= {name for name, default in defaults.items() if default is None}
        and all(
            name in new and default in (None, "...", repr(new[name].default))
            for name, default in defaults.items()
        )
    )


def _has_command(words):
    with patch.object(argparse.ArgumentParser, "parse_args", autospec=True) as parse:
        cli.main([])
    parser = parse.call_args.args[0]
    for word in words:
        inner = [each for each in parser._actions if isinstance(each, argparse._SubParsersAction)]
        if inner and word in inner[0].choices:
            parser = inner[0].choices[word]
        elif word not in parser._option_string_actions:
            return False
    return True


def stored_defaults():
    """A line for the type and default of each stored property, and for each enum item's number.

    A file leaves out what is at its default and stores an item by its number, so a change to
    either would change what the file means.
    """
    for owner in (bpy.types.Scene, bpy.types.Object):
        for rna in owner.bl_rna.properties:
            if rna.identifier.startswith("ivihumans"):
                yield from _property(f"{owner.__name__}.{rna.identifier}", rna)


def _property(path, rna):
    if rna.type in ("POINTER", "COLLECTION"):
        group, path = rna.fixed_type, path + "[]" * (rna.type == "COLLECTION")
        if not isinstance(group, bpy.types.PropertyGroup):
            yield f"{path}: {group.identifier}"
            return
        for each in group.properties:
            if not re.fullmatch("rna_type|name|.*_shown", each.identifier):
                yield from _property(f"{path}.{each.identifier}", each)
        return
    yield f"{path}: {rna.type.lower()} = {default_of(rna)!r}"
    for item in rna.enum_items if rna.type == "ENUM" else ():
        yield f"{path} item {item.identifier} is {item.value}"
