"""Showing work that goes on in a second Blender."""

from typing import Any

from ..operators.background import job_in_progress, last_notes, last_outcome
from .base import notices, paragraph


def draw_job(layout: Any, context: Any, kind: str) -> bool:
    """Its progress and True while it goes on. Afterwards, what it had to say."""
    if not (job := job_in_progress(kind)):
        if outcome := last_outcome(kind):
            paragraph(layout, context, outcome, "CHECKMARK")
        notices(layout, context, last_notes(kind))
        return False
    layout.progress(text=job.stage, factor=job.fraction)
    layout.operator("ivihumans.cancel_job", icon="CANCEL").kind = kind
    return True
