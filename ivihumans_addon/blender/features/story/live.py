"""Ask the story a question as the viewer: at a frame of every run, or now in the live one."""

from contextlib import suppress
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ....core.story.director import MoveOn
from ...base.arguments import finite
from ...base.listing import Field, RowListing
from ...pipeline.runs.run import Run, live_run
from .reading import question_of
from .settings import LONGEST_QUESTION, story_settings
from .viewer import director_of

_WindowManager: Any = bpy.types.WindowManager


def _running() -> Run:

    run = live_run()
    if not run or not director_of(run):
        raise AuthoringError("No story is running in the viewport. Press Simulate first.")
    return run


def ask(text: str, frame: int | None = None) -> None:
    """Have the viewer say a `text` at a frame of every run; with no frame, now in the live one."""
    if frame is None:
        question = question_of(bpy.context.scene, text)
        _running().send(question)
    else:
        values = {"text": text, "frame": frame}
        questions.append(story_settings(bpy.context.scene), "questions", values)


def _store_text(row: Any, text: str) -> None:
    row.text = question_of(bpy.context.scene, text).text


def _store_frame(row: Any, frame: float) -> None:
    row.frame = round(min(max(float(finite(frame, (), "A question's frame")), -1e6), 1e6))


def _questions() -> Any:
    """The questions that are asked at a frame."""
    return story_settings(bpy.context.scene).questions


questions = RowListing(
    find=_questions,
    noun="question",
    add=ask,
    fields={
        "text": Field(lambda row: row.text, _store_text),
        "frame": Field(lambda row: row.frame, _store_frame),
    },
    active="active_question",
)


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
