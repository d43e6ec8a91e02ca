"""The Simulate panel and its sub-panels."""

from . import batch, direct, hosting, joining, measure, mind_view, options, run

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
