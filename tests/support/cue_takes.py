"""A take's records for gestures that a test spells out as cues."""

import numpy as np
from ivihumans.ivihumans_addon.core.actions.action import Action, Phases, State
from ivihumans.ivihumans_addon.core.actions.posing import verb_of
from ivihumans.ivihumans_addon.core.actions.record import action_records


def cue_records(cues):
    """From (column, `Cue`) pairs."""
    actions = []
    for number, (column, cue) in enumerate(cues):
        verb = verb_of(cue)
        settings = {"text": cue.name, "name": cue.name, "sound": cue.sound, "hand": cue.side}
        settings |= {"weight": cue.weight, "priority": cue.priority}
        start, end = float(cue.start), float(cue.end)
        actions.append(
            Action(
                verb.name,
                (column,),
                points=None if cue.target is None else np.asarray(cue.target, float),
                seconds=end - start,
                parameters=verb.taken_from(settings),
                id=number,
                state=State.DONE,
                phases=Phases(start, start, end, end),
                shown=True,
            )
        )
    return action_records(actions)
