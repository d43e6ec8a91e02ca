"""The schema of the video of performers' faces."""

import numpy as np

from ..motion.live.performance import PICTURE_ROW, PICTURES, pictures_of
from ..net.faces.codecs import decode_face
from ..schemas import Schema, Table
from ..take import Take


def _check(take: Take) -> None:
    records = take.records
    for agent in np.unique(records[PICTURES]["agent"]) if PICTURES in records else ():
        for message in pictures_of(records, agent)[1]:
            decode_face(message)


SCHEMA = Schema({PICTURES: Table(PICTURE_ROW)}, check=_check)
