"""The Simulate panel and its sub-panels."""

from ..batch import variations as batch
from ..net import hosting, joining
from . import direct, measure, mind_view, options, run

CLASSES = (
    *run.CLASSES,
    *direct.CLASSES,
    *mind_view.CLASSES,
    *measure.CLASSES,
    *hosting.CLASSES,
    *joining.CLASSES,
    *batch.CLASSES,
    *options.CLASSES,
)
