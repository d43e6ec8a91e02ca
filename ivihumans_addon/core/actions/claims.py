"""Claims on body parts: which actions can run together, and which must give way."""

from .action import Action, BodyPart
from .actor import Actions
from .run_state import RunState

REPEATS = "The agent repeats an earlier take."  # whose own actions stand for the refused one
_LEGS = int(BodyPart.LEGS)


def claimed_by(action: Action, agent: int) -> int:
    """`BodyPart` bits. A part of an action needs none of the actor whom the whole has already."""
    covered = action.parent >= 0 and agent == action.agent
    return 0 if action.blends or covered else int(action.parts or 0)


def takes_legs(action: Action, agent: int) -> bool:
    return bool(claimed_by(action, agent) & _LEGS)


def walks(action: Action) -> bool:
    """Whether it uses the legs, be they its own claim or that of the whole."""
    return not action.blends and bool(int(action.parts or 0) & _LEGS)


def rivals(actions: Actions, action: Action, agent: int) -> list[Action]:
    """The agent's running actions that have a part which this one needs."""
    if not (parts := claimed_by(action, agent)):
        return []
    return [each for each in actions.of(agent) if claimed_by(each, agent) & parts]


def is_outranked(situation: RunState, action: Action, agent: int) -> bool:
    """Whether a higher decider than the action's is in charge of where the agent goes."""
    return takes_legs(action, agent) and bool(situation.deciding[agent] >> action.rank > 1)


def refusal(actions: Actions, action: Action, agent: int) -> str:
    """Why the action cannot have the agent now, if there is a reason."""
    if (situation := actions.situation).repeats(agent):
        return REPEATS
    if not situation.bodies.posture[agent]:
        return f"'{situation.name_of(agent)}' is not in the scene."
    higher = (each.rank > action.rank for each in rivals(actions, action, agent))
    if is_outranked(situation, action, agent) or any(higher):
        return f"'{situation.name_of(agent)}' is being directed by someone else."
    return ""
