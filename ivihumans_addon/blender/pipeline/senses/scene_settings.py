"""`Scene.ivihumans_senses`. With no profiles stored, a scene has the shipped sets and senses."""

from typing import Any

import bpy
from bpy.props import CollectionProperty, IntProperty

from ...base.properties.declaring import choice, number, redraw_on_change, switch
from ...base.properties.senses import POINTER
from .profile_settings import ProfileSettings, SetSettings


def _overlay(name: str, description: str, default: bool = True) -> Any:
    return switch(name, description, default, update=redraw_on_change)


class SceneSenses(bpy.types.PropertyGroup):
    sets: CollectionProperty(type=SetSettings)
    active_set: IntProperty(name="Property Set", description="The set to edit", options=set())
    profiles: CollectionProperty(type=ProfileSettings)
    active_profile: IntProperty(name="Profile", description="The profile to edit", options=set())
    memory_size: number(
        "Memory Size",
        "Smart objects that an agent can remember. Past that it forgets the oldest",
        256,
        8,
        4096,
    )
    caster: choice(
        "Ray Caster",
        "What finds where rays hit the set",
        "AUTO",
        ("AUTO", "Auto", "Blender's for a few agents in a small set, and otherwise Embree", 0),
        ("SCENE", "Blender", "scene.ray_cast: slow, and follows deforming meshes too", 1),
        ("EMBREE", "Embree", "Fast, for crowds and big sets. Meshes move as rigid bodies", 2),
    )
    adapt_rays: switch(
        "Adapt Rays",
        "In the viewport, cast fewer rays to hold the frame rate. People are still "
        "seen within a second, but the take is no longer the same from run to run",
    )
    show_view: _overlay("Field of View", "Show where agents can see")
    show_attention: _overlay("Attention Target", "Show what each agent looks at")
    show_mind: _overlay("Mind View", "Show what the selected agent perceives and remembers", False)
    show_rays: _overlay("Rays", "Show this step's rays, and their hits")
    show_areas: _overlay("Senses", "Show the area of each sense")
    show_memory: _overlay("Ghosts", "Show where things were last perceived")
    show_heat: _overlay("Heat Map", "Colour smart objects by all agents' attention", False)
    heat_measure: choice(
        "Measure",
        "What the heat map adds up, over all agents and the whole take",
        "LOOKED",
        ("LOOKED", "Looked At", "Seconds as an attention target", 0),
        ("NOTICED", "Noticed", "Seconds in a working memory", 1),
        update=redraw_on_change,
    )


POINTERS = ((bpy.types.Scene, POINTER, SceneSenses),)
