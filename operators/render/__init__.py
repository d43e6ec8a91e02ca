"""The button that makes a movie."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty

from ...ivihumans_addon.blender.overlays.drawing import redraw_viewports
from ...ivihumans_addon.blender.render.settings import movie_path, render_settings
from ...ivihumans_addon.core.problems import AuthoringError
from ..base import Action

if TYPE_CHECKING:
    from ...ivihumans_addon.blender.render.movie import Movie

_in_progress: "Movie | None" = None


def movie_in_progress() -> "Movie | None":
    return _in_progress


class IVIHUMANS_OT_render_movie(Action):
    """Render the scene's frames and encode them as an MP4, while you go on working. Esc cancels"""

    bl_idname = "ivihumans.render_movie"
    bl_label = "Render Movie"
    bl_options = set()  # It changes nothing that could be undone.

    resume: BoolProperty(
        name="Resume",
        description="Go on with a render that was cut off, of the scene as it was then",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return properties.bl_rna.properties["resume"].description if properties.resume else ""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("A movie is already being rendered")
        return _in_progress is None

    def run(self, context: bpy.types.Context) -> str:
        movie = self._start(context.scene)
        movie.wait()
        return self._outcome(movie)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        global _in_progress
        try:
            _in_progress = self._start(context.scene)
        except AuthoringError as error:
            return self.refuse(error)
        self._timer = context.window_manager.event_timer_add(0.2, window=context.window)
        context.window_manager.modal_handler_add(self)
        self._show(context)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        movie = _in_progress
        if movie is None or (event.type == "ESC" and event.value == "PRESS"):
            if movie:
                movie.stop(keep_frames=self.resume)
            self._end(context)
            self.report({"INFO"}, "Render cancelled")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        shown = movie.progress
        try:
            done = movie.poll()
        except AuthoringError as error:
            self._end(context)
            return self.refuse(error)
        if done:
            self._end(context)
            self.report({"INFO"}, self._outcome(movie))
            return {"FINISHED"}
        if movie.progress != shown:
            self._show(context)
        return {"PASS_THROUGH"}

    def cancel(self, context: bpy.types.Context) -> None:
        detach()
        self._end(context)

    def _start(self, scene: bpy.types.Scene) -> "Movie":
        from ...ivihumans_addon.blender.render.movie import Movie

        settings = render_settings(scene)
        output = movie_path(scene, settings.filepath)
        if self.resume:
            return Movie.resumed(output)
        return Movie.of_scene(scene, output, settings.quality)

    def _end(self, context: bpy.types.Context) -> None:
        global _in_progress
        _in_progress = None
        context.window_manager.event_timer_remove(self._timer)
        self._show(context)

    def _show(self, context: bpy.types.Context) -> None:
        if context.workspace:
            text = f"{_in_progress.progress}    Esc: cancel" if _in_progress else None
            context.workspace.status_text_set(text)
        redraw_viewports()

    def _outcome(self, movie: "Movie") -> str:
        for note in movie.progress.notes:
            self.report({"WARNING"}, note)
        return f"Wrote {movie.output}"


CLASSES = (IVIHUMANS_OT_render_movie,)


def detach() -> None:
    """Blender is closing, or opening another file. The frames so far stay, for Resume."""
    global _in_progress
    if _in_progress:
        _in_progress.stop(keep_frames=True)
        _in_progress = None
