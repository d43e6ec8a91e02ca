"""The viewer's questions: at a frame of every run, or now, in the one that is live."""

from contextlib import suppress
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ....core.story.director import MoveOn
from ...base.arguments import finite
from ...pipeline.runs.live import live_run
from ...pipeline.runs.run import Run
from .authoring import editable
from .reading import question_of
from .settings import LONGEST_QUESTION
from .viewer import director_of

_WindowManager: Any = bpy.types.WindowManager


def _running() -> Run:

    run = live_run()
    if not run or not director_of(run):
        raise AuthoringError("No story is running in the viewport. Press Simulate first.")
    return run


def ask(text: str, frame: int | None = None) -> None:
    """Have the viewer say this at a frame of every run; with no frame, now in the live one."""

    question = question_of(bpy.context.scene, text)
    if frame is None:
        _running().send(question)
        return
    frame = round(min(max(float(finite(frame, (), "A question's frame")), -1e6), 1e6))
    settings = editable()
    stored, settings.active_question = settings.questions.add(), len(settings.questions) - 1
    stored.frame, stored.text = frame, question.text


def move_on() -> None:
    """In a live run, stop waiting for questions."""

    _running().send(MoveOn())


def open_questions() -> list[str]:
    """Those that have an answer now, in the live run. The ones not yet asked come first."""

    director = director_of(live_run())
    return director.manager.questions(director.facts) if director else []


def _ask_typed(self: Any, text: str) -> None:
    with suppress(AuthoringError):  # It is empty, or the run ended while it was being typed.
        ask(text)


def attach() -> None:
    # On the window manager, so that typing makes no undo step and is never saved.
    _WindowManager.ivihumans_question = bpy.props.StringProperty(
        name="Question",
        description="Type what you want to say to the speakers, and press Enter",
        maxlen=LONGEST_QUESTION,
        get=lambda self: "",
        set=_ask_typed,
    )


def detach() -> None:
    del _WindowManager.ivihumans_question
