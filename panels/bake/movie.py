"""The Render panel."""

from contextlib import suppress

import bpy

from ...ivihumans_addon.blender.base.properties import settings_of
from ...ivihumans_addon.blender.pipeline.instances.records import has_bake
from ...ivihumans_addon.blender.pipeline.render.movie import unfinished
from ...ivihumans_addon.blender.pipeline.render.settings import movie_path, render_settings
from ...ivihumans_addon.core.problems import AuthoringError
from ...operators.background import job_in_progress
from ..base import SidebarPanel, paragraph, settings_column
from ..jobs import draw_job


class IVIHUMANS_PT_render(SidebarPanel):
    bl_parent_id = "IVIHUMANS_PT_bake"
    bl_label = "Movie"
    bl_order = 20

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout, render_settings(context.scene)
        column = settings_column(layout)
        column.enabled = not job_in_progress("render")
        column.prop(settings, "quality")
        column.prop(settings, "filepath", placeholder=movie_path(context.scene, "").name)
        column.prop(settings, "subtitles")
        if draw_job(layout, context, "render"):
            return
        if settings_of(context.scene).take and not has_bake(context.scene):
            paragraph(layout, context, "Bake first, or the movie will have no people.", "INFO")
        layout.operator("ivihumans.render_movie", icon="RENDER_ANIMATION")
        with suppress(AuthoringError):  # The button reports a bad path.
            path = movie_path(context.scene, settings.filepath)
            if unfinished(path):
                resume = layout.operator(
                    "ivihumans.render_movie", text="Resume", icon="RECOVER_LAST"
                )
                resume.resume = True
            if path.is_file():
                layout.operator("wm.path_open", text="Play", icon="PLAY").filepath = str(path)
                paragraph(layout, context, str(path))
