"""The list of the Performer panel."""

from ...ivihumans_addon.blender.features.performers.settings import performer_settings
from ..list_spec import ListSpec, of_active_agent

LISTS = {
    "STREAMS": ListSpec("stream", of_active_agent(performer_settings), "streams", "active_stream")
}
