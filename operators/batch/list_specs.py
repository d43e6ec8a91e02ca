"""The list of the Batch panel."""

from ...ivihumans_addon.blender.features.batch.settings import batch_settings
from ..list_spec import ListSpec

LISTS = {
    "VARIATIONS": ListSpec(
        "setting", lambda context: batch_settings(context.scene), "variations", "active_variation"
    )
}
