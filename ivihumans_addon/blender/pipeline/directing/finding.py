"""Finding the agent that a button means, and its column in a take."""

from typing import Any

from ....core.problems import AuthoringError
from ....core.take import Take
from ...base.properties.senses import sense_settings
from ..agents.roster import Member, active_agent
from ..cast.players import members_shown_by


def column_of(take: Take, member: Member) -> int:
    if member.agent.id not in take.ids:
        raise AuthoringError(f"Agent '{member.agent.name}' is not in the take. Simulate again.")
    return take.ids.index(member.agent.id)


def active_member(context: Any) -> Member:
    """The agent whose marker or baked body is active. Of a crowd, the one in the mind view."""
    active = active_agent(context) or context.view_layer.objects.active
    found = members_shown_by(context.scene, [active]) if active else []
    if not found:
        raise AuthoringError("No agent is selected. Select one, or its baked body.")
    return found[min(sense_settings(found[0].source).member, len(found)) - 1]
