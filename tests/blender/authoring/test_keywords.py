"""The API's keywords agree with the stored settings, and with the words in the window."""

import inspect
import re
import typing
from collections.abc import Mapping

import bpy
import numpy as np
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.keywords import stored_property
from ivihumans.ivihumans_addon.blender.base.properties.verbs import settable
from ivihumans.ivihumans_addon.core.actions.registry import listed_verbs
from mathutils import Color, Vector

CALLS = {name: call for name in api.__all__ if inspect.isfunction(call := getattr(api, name))}
# Their keywords are the author's own words, or those of whatever they are given.
OPEN = {"tag", "key_tag", "set_state", "map_bones", "change"}
# Stored, but set through another keyword or call, as a Blender property, or by the add-on itself.
NO_KEYWORD = {
    "AgentSettings": "id id_holder recorded in_mix",
    "CrowdSettings": "object amount aligned",
    "BoardSettings": "image pencil camera_file floor walls pencil_view",
    "PanoramaSettings": "role image",
    "StorySettings": "source screenplay show_plan own_camera",
    "StepSettings": "pinned",
    "BakeSettings": "tolerance set_range",
    "SceneDirecting": "falloff",
    "AgentDirecting": "locked",
    "StoredCast": "collection",
    "CharacterSettings": "key height width",
    "SetSettings": "kind",
    "StoredStream": "start",
    "StoredCue": "frame point usual_length wait",
    "StoredLine": "frame wait",
    "StoredStroke": "order",
    "ShowingSettings": "front",
    "StillSettings": "person variation height attends looks_at character as_instance composed",
    "StillsSettings": "fill spacing like cast frozen",
    "SceneCrowds": "show_density",
    "ObjectSettings": "kind label labelled_as title",
}
# The buttons whose operators have other names than the calls that do the same.
BUTTONS = {
    "serve": "host_world",
    "join": "join_world",
    "find_path": "probe_path",
    "render": "render_movie",
    "mark_panorama": "name_panorama_object",
    "populate": "populate_crowd",
    "tag": "tag_objects",
    "untag": "untag_objects",
    "ask": "ask_question",
    "lock_agent": "lock_agents",
}


def stored_keywords():
    for call in CALLS.values():
        for each in inspect.signature(call).parameters.values():
            if each.name != "name" and (rna := stored_property(call, each.name)):
                yield call, each, rna


def leaves(kind):
    """The types and the literal values that a type is made of."""
    inner = typing.get_args(kind)
    return {typing.get_origin(kind) or kind, *(leaf for each in inner for leaf in leaves(each))}


def share_words(name, label):
    """Whether all the words of one are in the other, whatever their endings."""

    def words(text):
        text = text.lower().replace("sat", "sit").replace("caught", "catch")
        return {word.rstrip("s")[:4] for word in re.findall("[a-z0-9]+", text)}

    def within(some, all_):
        return all(any(a.startswith(b) or b.startswith(a) for b in all_) for a in some)

    return within(words(name), words(label)) or within(words(label), words(name))


def test_every_keyword_is_named_and_typed():
    parameters = [
        (n, p) for n, c in CALLS.items() for p in inspect.signature(c).parameters.values()
    ]
    assert {name for name, each in parameters if each.kind == each.VAR_KEYWORD} == OPEN
    assert not [(name, each.name) for name, each in parameters if each.annotation is each.empty]


def test_a_keyword_has_the_type_of_its_setting(scene):
    wrong = []
    for call, keyword, rna in stored_keywords():
        kinds = leaves(keyword.annotation)
        if rna.type == "ENUM" and str not in kinds:
            fits = {each for each in kinds if isinstance(each, str)} == set(rna.enum_items.keys())
        elif rna.type == "POINTER":
            fits = getattr(bpy.types, rna.fixed_type.identifier, Mapping) in kinds
        else:
            fits = {"INT": int, "FLOAT": float, "BOOLEAN": bool}.get(rna.type, str) in kinds
        if not fits and (call, keyword.name) not in (
            (api.add_reaction, "on"),
            (api.import_board, "source"),
        ):
            wrong.append((call.__name__, keyword.name))
    assert not wrong


def test_every_setting_of_a_group_that_a_call_sets_has_a_keyword(scene):
    reached = {}
    for call in CALLS.values():
        for group in getattr(call, "groups", ()):
            names = inspect.signature(call).parameters
            reached.setdefault(group, set()).update(call.stored_as.get(n, n) for n in names)
    missing = {
        group.__name__: {
            each.identifier
            for each in group.bl_rna.properties
            if not (each.is_hidden or each.type == "COLLECTION" or each.identifier in names)
            and not isinstance(getattr(each, "fixed_type", None), bpy.types.PropertyGroup)
            and not re.fullmatch("rna_type|name|active_.*|use_.*|.*_shown", each.identifier)
        }
        for group, names in reached.items()
    }
    expected = {name: set(NO_KEYWORD.get(name, "").split()) for name in missing}
    differing = {name: left for name in missing if (left := missing[name] ^ expected[name])}
    assert not differing, str(differing)


def test_the_window_and_python_use_one_word_for_one_thing(scene):
    pairs = set()
    for call, keyword, rna in stored_keywords():
        # A stroke's `kind` is labelled Paint.
        pairs.add(
            (
                call.__name__ if keyword.name == "kind" != rna.name.lower() else keyword.name,
                rna.name,
            )
        )
        pairs |= {(item.identifier, item.name) for item in getattr(rna, "enum_items", ())}
    for name in CALLS.keys() & dir(bpy.ops.ivihumans) | BUTTONS.keys():
        label = getattr(bpy.ops.ivihumans, BUTTONS.get(name, name)).get_rna_type().name
        pairs.add(
            (CALLS[name].__name__.split("_")[0] if name in BUTTONS else CALLS[name].__name__, label)
        )
    pairs |= {(verb.name, verb.label) for verb in listed_verbs()}
    # What a `name` names is its label.
    taken = (each for verb in listed_verbs() for each in settable(verb) if each.name != "name")
    pairs |= {(each.name, each.label) for each in taken}
    assert len(pairs) > 300 and not sorted(pair for pair in pairs if not share_words(*pair))


@pytest.mark.parametrize(
    ("name", "label", "agree"),
    [
        ("add_cue", "Add Gesture", False),
        ("dwell", "Stays For", False),
        ("dwell", "Dwell Time", True),
    ],
)
def test_another_word_would_show(name, label, agree):
    assert share_words(name, label) == agree


def test_a_misspelt_keyword_is_refused_with_the_mend(scene):
    with pytest.raises(api.AuthoringError, match=r"set_board.*'lenght'.*Did you mean 'length'"):
        api.set_board(lenght=3)


@pytest.mark.parametrize("kind", [Color, Vector, np.array, list])
def test_several_numbers_are_taken_in_blenders_types_too(scene, kind):
    ana = api.add_agent("Ana", (0, 0, 0))
    api.set_look(ana, top_colour=kind((0.5, 0.25, 0.0)))
    assert ana.ivihumans_look.top_colour[:] == (0.5, 0.25, 0.0)
