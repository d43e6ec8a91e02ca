"""The scripting interface. Every call acts on the current scene.

Positions are in world space, in Blender units. Sizes and speeds are in metres and seconds, whatever
the scene's unit scale. Angles are in radians. A mistake in the scene or in an argument raises
`AuthoringError`, a `ValueError` whose message names the object and the mend. A keyword whose
default is shown as `...` keeps its present value.

| Keyword | Is, in every call |
|---|---|
| `agent`, `crowd`, `panorama`, `obj` | The Blender object. Where the type allows, its name |
| `member` | One person of a crowd: a name such as "Crowd.0042", or a number from 1 |
| `name` | The name of what is added, chosen or removed |
| `profile` | A profile's name |
| `location`, `heading` | A point, and an angle about Z that is 0 along +X |
| `route` | Key locations or their names, in order |
| `frame` | A frame of the scene |
| `take` | A take; None for the active one |
| `seconds`, `seed` | How long it lasts, and the random seed; None for the scene's |
| `progress` | A function that is told how far the work has got |
| `path` | A file. `//` starts from the .blend file |
"""

# Each name that is imported here is public, as is the `__all__` of each feature's `calls.py`.

# ruff: noqa: F401, F403
# pyright: reportMissingImports=false

import typing as _typing

from .blender.base.listing import Row, change, remove, reorder, values_of
from .blender.pipeline.agents.authoring import add_agent, add_crowd, agents, set_route
from .blender.pipeline.bake.authoring import (
    add_clip,
    add_fix_layer,
    bake,
    baked_rig,
    bone,
    clear_bake,
    clips,
    map_bones,
    set_gait,
    set_idle_life,
    set_rig,
)
from .blender.pipeline.bake.filming import render
from .blender.pipeline.bake.members import (
    demote_member,
    hide_member,
    member_edits,
    move_member,
    promote_member,
)
from .blender.pipeline.bake.textures import gather_textures
from .blender.pipeline.behaviour.authoring import (
    add_goal,
    add_need,
    add_reaction,
    add_step,
    clear_script,
    goals,
    needs,
    reactions,
    repeat_script,
    set_conduct,
    set_refusals,
    steps,
)
from .blender.pipeline.behaviour.object_calls import (
    actions,
    remove_action,
    set_action,
    set_state,
    states,
)
from .blender.pipeline.behaviour.presets import make_smart
from .blender.pipeline.behaviour.reports import lateness_of, thought_at
from .blender.pipeline.cast.motions.authoring import analyse_motions, set_motion_library
from .blender.pipeline.check.checking import check_scene
from .blender.pipeline.compiling import compile_kernels
from .blender.pipeline.directing.colliders import set_collider
from .blender.pipeline.directing.paths import drag_path, retime_path
from .blender.pipeline.directing.running import start_run, viewport_run
from .blender.pipeline.export.authoring import export
from .blender.pipeline.gestures.authoring import add_gesture, add_line, gestures, lines
from .blender.pipeline.ground.authoring import (
    add_key_location,
    add_link,
    build_network,
    clear_paint,
    detect_ground,
    export_network,
    find_path,
    key_locations,
    links,
    network,
    paint,
    set_footing,
    set_routing,
    set_walkable,
    strokes,
)
from .blender.pipeline.human.building import set_look, use_installed_packs
from .blender.pipeline.minds.reports import export_attention, mind_at, observed_at
from .blender.pipeline.packs import (
    get_packs,
    get_people,
    install_pack,
    missing_packs,
    packs,
    uninstall_pack,
)
from .blender.pipeline.runs.authoring import set_pre_roll, simulate, simulate_from, stored_take
from .blender.pipeline.runs.choosing import (
    keep_take,
    lock_agent,
    remove_take,
    switch_take,
    take_names,
)
from .blender.pipeline.runs.late_gestures import unseen_gestures
from .blender.pipeline.senses.authoring import (
    add_profile,
    add_property_set,
    profiles,
    property_sets,
    remove_property_set,
    senses,
    set_profile,
    set_sense,
)
from .blender.pipeline.senses.tagging import key_tag, smart_objects, tag, tags_of, untag
from .blender.pipeline.smart_objects.grip_settings import set_grip
from .blender.pipeline.sound.authoring import set_sound
from .blender.pipeline.speech.authoring import set_voice, show_subtitles
from .blender.pipeline.speech.lines import line_of
from .core.actions.tasks.extensions import (
    register_action,
    register_behaviour,
    unregister_action,
    unregister_behaviour,
)
from .core.discovery import modules_named as _modules_named
from .core.packs.pack import Pack
from .core.perception.heuristics import register_heuristic, unregister_heuristic
from .core.problems import AuthoringError
from .core.take import Take

for _calls in _modules_named("calls", f"{__package__}.blender.features"):
    globals().update({name: getattr(_calls, name) for name in _calls.__all__})

if _typing.TYPE_CHECKING:  # The same names, for editors. A line whose folder is gone does no harm.
    from .blender.features.aids.calls import *
    from .blender.features.batch.calls import *
    from .blender.features.casts.calls import *
    from .blender.features.crowds.calls import *
    from .blender.features.net.calls import *
    from .blender.features.panorama.calls import *
    from .blender.features.performers.calls import *
    from .blender.features.stills.calls import *
    from .blender.features.story.calls import *
    from .blender.features.tennis.calls import *
    from .blender.features.whiteboard.calls import *

add_cue = add_gesture  # its name in the first release

__all__ = sorted(name for name in globals() if not name.startswith("_"))  # pyright: ignore[reportUnsupportedDunderAll]
