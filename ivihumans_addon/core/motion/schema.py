"""The schema of the postures and faces that were performed live."""

from ..schemas import Schema, Table
from .live.performance import FACE_ROW, FACES, POSTURE_ROW, POSTURES

SCHEMA = Schema({POSTURES: Table(POSTURE_ROW), FACES: Table(FACE_ROW)})
