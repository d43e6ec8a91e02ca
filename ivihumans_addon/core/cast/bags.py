"""A look's bag apart from its wearer, so that it can be taken off."""

from dataclasses import replace

import numpy as np

from ..motion.idle_episode import Bag
from ..motion.prop_models import PropModel
from .generated.provider import generated_model
from .look import Carries, Kind, Look
from .model import BodyModel, Piece

WORN = (Carries.BACKPACK, Carries.SHOULDER_BAG)


def worn_bag(look: Look, model: BodyModel) -> Piece:
    """With its straps, skinned. `model` is the look's."""
    if look.kind == Kind.REALISTIC:
        return next(piece for piece in model.pieces if piece.name == "Bag")
    # A generated body is one piece, in which the bag is one run of points.
    body, bare = model.pieces[0], generated_model(replace(look, carries=Carries.NONE)).pieces[0]
    differs = (body.points[: len(bare.points)] != bare.points).any(axis=1)
    first = int(np.append(differs, True).argmax())
    corners = body.corners[np.cumsum(body.sizes) - 1] - first
    return body.only((corners >= 0) & (corners < len(body.points) - len(bare.points)))


def loose_bag(worn: Piece, model: BodyModel) -> Bag:
    """Without the straps, which are the parts that come round to the front."""
    ends = np.cumsum(worn.sizes)
    strap = worn.points[:, 1] < model.skeleton.joints[0, 1]
    while True:
        faces = np.logical_or.reduceat(strap[worn.corners], ends - worn.sizes)
        if strap[reached := worn.corners[np.repeat(faces, worn.sizes)]].all():
            break
        strap[reached] = True
    bag = worn.only(~faces)
    low, high = bag.points.min(axis=0), bag.points.max(axis=0)
    joint, middle = int(bag.weights.sum(axis=0).argmax()), (low + high) / 2
    loose = PropModel("Bag", (), bag.at(bag.points - middle))
    return Bag(loose, joint, middle - model.skeleton.joints[joint], float(high[2] - middle[2]))
