"""The scripting interface. Every call acts on the current scene.

Positions are in world space, in Blender units. Sizes and speeds are in metres and seconds, whatever
the scene's unit scale. Headings are in radians, 0 along +X. A mistake in the scene or in an
argument raises `AuthoringError`, a `ValueError` whose message names the object and the mend.
Each name that is imported here is public, and is written in the folder of its area.
"""

# ruff: noqa: F401

from .blender.base.listing import Row, change, remove, reorder, values_of
from .blender.features.batch.take_files import load_take
from .blender.features.crowds.authoring import (
    add_entrance,
    add_to_mix,
    crowds,
    entrances,
    mix,
    paint_crowd,
    populate,
    set_crowd,
    set_crowd_camera,
)
from .blender.features.crowds.measures import density_map, export_trajectories, show_density
from .blender.features.net.avatars import add_avatar
from .blender.features.net.joining import join
from .blender.features.net.recovering import recover_take
from .blender.features.net.serving import serve
from .blender.features.panorama.authoring import (
    add_panorama,
    panorama_camera,
    panorama_floor,
    panoramas,
    remove_panorama,
    set_panorama,
)
from .blender.features.panorama.marks import mark_panorama, marks
from .blender.features.panorama.tours import add_to_tour
from .blender.features.performers.authoring import add_stream, show_expression, streams
from .blender.features.story.authoring import (
    check_story,
    screenplay,
    set_front,
    set_planning,
    set_screenplay,
    set_story,
    story_to_panels,
)
from .blender.features.story.live import ask, move_on, open_questions, questions
from .blender.features.story.telling import references_of, scenes_of, simulate_story
from .blender.features.tennis.authoring import add_tennis, remove_tennis, set_tennis, tennis_score
from .blender.features.whiteboard.authoring import (
    board_point,
    build_board,
    import_board,
    preview_board,
    set_board,
    show_projector,
)
from .blender.pipeline.agents.authoring import add_agent, add_crowd, agents, set_route
from .blender.pipeline.bake.authoring import (
    add_clip,
    add_cue,
    add_fix_layer,
    bake,
    baked_rig,
    bone,
    clear_bake,
    clips,
    map_bones,
    set_rig,
)
from .blender.pipeline.bake.members import demote_member, hide_member, move_member, promote_member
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
from .blender.pipeline.check.checking import check_scene
from .blender.pipeline.compiling import compile_kernels
from .blender.pipeline.directing.colliders import set_collider
from .blender.pipeline.directing.paths import drag_path, retime_path
from .blender.pipeline.directing.running import start_run, viewport_run
from .blender.pipeline.export.authoring import export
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
from .blender.pipeline.human.building import set_look
from .blender.pipeline.minds.reports import export_attention, mind_at, observed_at
from .blender.pipeline.render.authoring import render
from .blender.pipeline.runs.authoring import set_pre_roll, simulate, simulate_from, stored_take
from .blender.pipeline.runs.choosing import (
    keep_take,
    lock_agent,
    remove_take,
    switch_take,
    take_names,
)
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
from .blender.pipeline.speech.authoring import add_line, set_voice, show_subtitles
from .blender.pipeline.speech.lines import line_of
from .core.actions.tasks.extensions import (
    register_action,
    register_behaviour,
    unregister_action,
    unregister_behaviour,
)
from .core.perception.heuristics import register_heuristic, unregister_heuristic
from .core.problems import AuthoringError
from .core.take import Take

__all__ = sorted(name for name in globals() if not name.startswith("_"))  # pyright: ignore[reportUnsupportedDunderAll]
