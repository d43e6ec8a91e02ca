"""The button that makes a movie."""

from typing import Any

import bpy
from bpy.props import BoolProperty

from ..ivihumans_addon.blender.pipeline.bake.outdated import outdated_result
from ..ivihumans_addon.blender.pipeline.render.movie import Movie
from ..ivihumans_addon.blender.pipeline.render.settings import movie_path, render_settings
from .background import ResumableCommand


class _MovieJob:
    """A movie, as the `Job` that a button follows."""

    def __init__(self, movie: "Movie", resumed: bool) -> None:
        self._movie, self._resumed = movie, resumed
        self.poll, self.wait = movie.poll, movie.wait
        self.outcome = f"Wrote {movie.output}"

    @property
    def stage(self) -> str:
        return str(self._movie.progress)

    @property
    def fraction(self) -> float:
        return self._movie.progress.fraction

    @property
    def notes(self) -> list[str]:
        return list(self._movie.progress.notes)

    def cancel(self) -> bool:
        self._movie.stop(keep_frames=self._resumed)
        return True

    def stop(self) -> None:
        """Blender may be closing, or opening another file. The frames so far stay, for Resume."""
        self._movie.stop(keep_frames=True)


class IVIHUMANS_OT_render_movie(ResumableCommand):
    """Render the scene's frames and encode them as an MP4, while you go on working. Esc cancels"""

    bl_idname = "ivihumans.render_movie"
    bl_label = "Render Movie"
    kind = "render"

    resume: BoolProperty(
        name="Resume",
        description="Go on with a render that was cut off, of the scene as it was then",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if self.resume or not (notice := outdated_result(context)):
            return self.execute(context)
        return context.window_manager.invoke_confirm(
            self, event, message=notice, confirm_text="Render Anyway", icon="WARNING"
        )

    def run(self, context: bpy.types.Context) -> str:
        """A script has not been asked."""
        if not self.resume and (notice := outdated_result(context)):
            self.report({"WARNING"}, notice)
        return super().run(context)

    def start(self, context: bpy.types.Context) -> _MovieJob:
        settings = render_settings(context.scene)
        output = movie_path(context.scene, settings.filepath)
        if self.resume:
            return _MovieJob(Movie.resumed(output), resumed=True)
        return _MovieJob(Movie.of_scene(context.scene, output, settings.quality), resumed=False)
