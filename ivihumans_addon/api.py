"""The scripting interface. Every call acts on the current scene.

Positions are in world space, in Blender units. Sizes and speeds are in metres and seconds, whatever
the scene's unit scale. Headings are in radians, 0 along +X. A mistake in the scene or in an
argument raises `AuthoringError`, a `ValueError` whose message names the object and the mend.
Each name that is imported here is public, and is written in the folder of its area.
"""

# ruff: noqa: F401

from .blender.agents.authoring import add_agent, add_crowd, set_route
from .blender.bake.authoring import (
    add_clip,
    add_cue,
    add_fix_layer,
    bake,
    baked_rig,
    bone,
    clear_bake,
    map_bones,
    set_rig,
)
from .blender.batch.take_files import load_take
from .blender.behaviour.authoring import (
    add_goal,
    add_need,
    add_reaction,
    add_step,
    clear_script,
    remove_action,
    repeat_script,
    set_action,
    set_conduct,
    set_state,
)
from .blender.behaviour.presets import make_smart
from .blender.behaviour.reports import lateness_of, thought_at
from .blender.check.checking import check_scene
from .blender.compiling import compile_kernels
from .blender.crowds.authoring import (
    add_entrance,
    add_to_mix,
    paint_crowd,
    populate,
    set_crowd,
    set_crowd_camera,
)
from .blender.crowds.measures import density_map, export_trajectories, show_density
from .blender.directing.choosing import keep_take, lock_agent, remove_take, switch_take, take_names
from .blender.directing.colliders import set_collider
from .blender.directing.paths import drag_path, retime_path
from .blender.directing.running import start_run, viewport_run
from .blender.export.authoring import export
from .blender.ground.authoring import (
    add_key_location,
    add_link,
    build_network,
    clear_paint,
    detect_ground,
    export_network,
    find_path,
    network,
    paint,
    set_footing,
    set_routing,
    set_walkable,
)
from .blender.human.building import set_look
from .blender.instances.members import demote_member, hide_member, move_member, promote_member
from .blender.net.avatars import add_avatar
from .blender.net.joining import join
from .blender.net.recovering import recover_take
from .blender.net.serving import serve
from .blender.panorama.authoring import (
    add_panorama,
    panorama_camera,
    panorama_floor,
    remove_panorama,
    set_panorama,
)
from .blender.panorama.marks import mark_panorama
from .blender.panorama.tours import add_to_tour
from .blender.performers.authoring import add_stream, show_expression
from .blender.render.authoring import render
from .blender.runs.authoring import set_pre_roll, simulate, simulate_from, stored_take
from .blender.senses.authoring import (
    add_profile,
    add_property_set,
    remove_property_set,
    set_profile,
    set_sense,
)
from .blender.senses.tagging import key_tag, tag, untag
from .blender.senses.views.reports import export_attention, mind_at
from .blender.sketch.authoring import (
    board_point,
    build_board,
    import_board,
    preview_board,
    set_board,
    show_projector,
)
from .blender.speech.authoring import add_line, set_voice, show_subtitles
from .blender.speech.lines import line_of
from .blender.story.authoring import (
    check_story,
    screenplay,
    set_front,
    set_planning,
    set_screenplay,
    set_story,
    story_to_panels,
)
from .blender.story.live import ask, move_on, open_questions
from .blender.story.telling import references_of, scenes_of, simulate_story
from .blender.tennis.authoring import add_tennis, remove_tennis, set_tennis, tennis_score
from .core.behaviour.plans.extensions import (
    register_action,
    register_behaviour,
    unregister_action,
    unregister_behaviour,
)
from .core.perception.heuristics import register_heuristic, unregister_heuristic
from .core.problems import AuthoringError
from .core.take import Take

__all__ = sorted(name for name in globals() if not name.startswith("_"))  # pyright: ignore[reportUnsupportedDunderAll]
