"""Buttons whose work goes on in a second Blender, with its progress shown and a way to cancel."""

from functools import partial
from typing import Any, Protocol

import bpy
from bpy.props import StringProperty

from ..ivihumans_addon.blender.base.drawing import redraw_viewports
from ..ivihumans_addon.blender.base.lifetimes import ADD_ON, OPEN_FILE
from ..ivihumans_addon.blender.base.window import show_status
from ..ivihumans_addon.core.problems import AuthoringError
from .base import Command


class Job(Protocol):
    """What a button follows. `BackgroundJob` says what each of these means."""

    @property
    def stage(self) -> str: ...
    @property
    def fraction(self) -> float: ...
    @property
    def notes(self) -> list[str]: ...
    @property
    def outcome(self) -> str: ...
    def poll(self) -> bool: ...
    def wait(self) -> None: ...
    def cancel(self) -> bool: ...
    def stop(self) -> None: ...


# By kind.
_jobs: dict[str, Job] = ADD_ON.own({})
# Of the last job of each kind.
_notes: dict[str, list[str]] = OPEN_FILE.own({})
_outcomes: dict[str, str] = OPEN_FILE.own({})  # of lasting ones, which cannot report


def job_in_progress(kind: str) -> Job | None:
    return _jobs.get(kind)


def last_notes(kind: str) -> list[str]:
    return _notes.get(kind, [])


def last_outcome(kind: str) -> str:
    return _outcomes.get(kind, "")


def _cancel(kind: str) -> None:
    if kind in _jobs and _jobs[kind].cancel():
        del _jobs[kind]


class BackgroundCommand(Command):
    """Subclasses define `start`. One job of a `kind` runs at a time. A script's call waits."""

    bl_options = set()  # It changes nothing that could be undone.
    stores = False
    kind = ""

    def start(self, context: bpy.types.Context) -> Job:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set(f"The last {cls.kind} has not ended yet")
        return cls.kind not in _jobs

    def run(self, context: bpy.types.Context) -> str:
        job = self.start(context)
        job.wait()
        self._tell(job.notes)
        return job.outcome

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        return self.execute(context)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        if bpy.app.background or not self.options.is_invoke:
            return super().execute(context)
        try:
            self._job = _jobs[self.kind] = self.start(context)
        except AuthoringError as error:
            return self.refuse(error)
        self._timer = context.window_manager.event_timer_add(0.2, window=context.window)
        context.window_manager.modal_handler_add(self)
        self._show(context)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        job, escapes = self._job, event.type == "ESC" and event.value == "PRESS"
        if escapes:
            _cancel(self.kind)
        if _jobs.get(self.kind) is not job:
            self.cancel(context)
            self.report({"INFO"}, f"{self.kind.title()} cancelled")
            return {"CANCELLED"} if escapes else {"CANCELLED", "PASS_THROUGH"}
        if event.type != "TIMER":
            return {"RUNNING_MODAL"} if escapes else {"PASS_THROUGH"}
        shown = job.stage, job.fraction
        try:
            done = job.poll()
        except AuthoringError as error:
            self._tell(job.notes)
            _notes[self.kind] = [str(error), *job.notes]
            self.cancel(context)
            return self.refuse(error)
        except BaseException:
            self.cancel(context)
            raise
        if done:
            self._tell(job.notes)
            self.cancel(context)
            self.report({"INFO"}, job.outcome)
            return {"FINISHED"}
        if (job.stage, job.fraction) != shown:
            self._show(context)
        return {"PASS_THROUGH"}

    def cancel(self, context: bpy.types.Context) -> None:
        if not hasattr(self, "_job"):  # A file browser was closed.
            return
        self._job.stop()
        if _jobs.get(self.kind) is self._job:
            del _jobs[self.kind]
        context.window_manager.event_timer_remove(self._timer)
        self._show(context)

    def _tell(self, notes: list[str]) -> None:
        _notes[self.kind] = notes
        for note in notes:
            self.report({"WARNING"}, note)

    def _show(self, context: bpy.types.Context) -> None:
        if context.workspace:
            job = _jobs.get(self.kind)
            text = f"{self.kind.title()}: {job.stage}    Esc: cancel" if job else None
            show_status(context, text)
        redraw_viewports()


class LastingCommand(BackgroundCommand):
    """For work that has no part in the open file: it outlasts that, its window, and Esc."""

    def execute(self, context: bpy.types.Context) -> set[Any]:
        if bpy.app.background or not self.options.is_invoke:
            return super().execute(context)
        try:
            job = _jobs[self.kind] = self.start(context)
        except AuthoringError as error:
            return self.refuse(error)
        _notes[self.kind], _outcomes[self.kind] = [], ""
        bpy.app.timers.register(partial(_follow, self.kind, job), persistent=True)
        return {"FINISHED"}


def _follow(kind: str, job: Job) -> float | None:
    if _jobs.get(kind) is not job:
        return None
    shown, ended = (job.stage, job.fraction), True
    try:
        ended = job.poll()
        _outcomes[kind] = job.outcome
    except AuthoringError as error:
        _notes[kind] = [str(error)]
    finally:
        if ended:
            del _jobs[kind]
        if ended or (job.stage, job.fraction) != shown:
            redraw_viewports()
    return None if ended else 0.2


class ResumableCommand(BackgroundCommand):
    """Subclasses declare `resume`, whose description is the Resume button's tooltip."""

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return properties.bl_rna.properties["resume"].description if properties.resume else ""


class IVIHUMANS_OT_cancel_job(Command):
    """Stop this work"""

    bl_idname = "ivihumans.cancel_job"
    bl_label = "Cancel"
    bl_options = {"INTERNAL"}
    stores = False

    kind: StringProperty(name="Kind", description="The work to stop", options={"HIDDEN"})

    def run(self, context: bpy.types.Context) -> None:
        _cancel(self.kind)


@ADD_ON.at_end
def _stop_jobs() -> None:
    while _jobs:
        _jobs.popitem()[1].stop()
