"""The bag of someone who sits down: an object of its own, which is hidden while it is off."""

from dataclasses import replace
from typing import Any, NamedTuple

from ....core.cast.bags import WORN, loose_bag, worn_bag
from ....core.cast.look import Carries, Look
from ....core.cast.model import Piece
from ....core.motion.idle_episode import Bag
from ....core.motion.performer import Animation
from ...base.stamps import BAKED
from ..agents.roster import Member
from ..human.meshes import new_skinned
from ..human.providers import model_of
from ..keeping.ledger import PROP, give_role, record_made
from ..rigs.channels import Keyer
from .cues import ReadCue
from .finishing import finish_of
from .idle_life import allowed_poses
from .performance import Performance


class Removable(NamedTuple):
    worn: Piece
    loose: Bag


def without_bag(member: Member, look: Look, cues: list[ReadCue]) -> tuple[Look, Removable | None]:
    """The look to build the body from, and the bag that is then left out of it."""
    sits = (
        any(each.cue.gesture.seats or each.cue.gesture.low for each in cues)
        and not member.character
    )
    if not (sits and look.carries in WORN and "BAG_OFF" in allowed_poses(member, look)):
        return look, None
    worn = worn_bag(look, model := model_of(look))
    return replace(look, carries=Carries.NONE), Removable(worn, loose_bag(worn, model))


def add_worn_bag(
    keyer: Keyer, performance: Performance, bag: Removable, motion: Animation, wings: Any
) -> None:
    member, player, shown = performance.member, performance.player, motion.present.copy()
    name, finish = f"{member.agent.name} Worn Bag", finish_of(member.source)
    obj, groups = new_skinned(name, bag.worn, finish, player.rig, keyer.unit_scale)
    obj[BAKED] = obj.data[BAKED] = True
    wings.objects.link(obj)
    give_role(obj, f"{PROP}/Worn Bag", member)
    record_made(obj, groups)
    for prop in motion.props:
        shown[prop.rows] &= prop.model is not bag.loose.model
    performance.other_curves[obj] = keyer.visibility(shown)
    player.parts = [*player.parts, obj]
