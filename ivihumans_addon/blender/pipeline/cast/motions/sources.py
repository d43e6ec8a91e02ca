"""Give an agent the source of motion that its library and its own actions make."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

from .....core.motion.clips import Clip, loop_of
from .....core.motion.matching.analysis import Analysis, analyse
from .....core.motion.matching.library import Library
from .....core.motion.matching.source import Matching
from .....core.motion.style import Style
from .....core.problems import AuthoringError
from .....core.random_streams import random_stream
from ...rigs.settings import bake_settings
from ..clips import ClipLibrary
from .folders import analyses_in, checked, deciding, folders_of

_Made = TypeVar("_Made")


class Motion(NamedTuple):
    sources: tuple[Matching, ...]
    sitting: Clip | None


def _once(clips: ClipLibrary, key: Hashable, make: Callable[[], _Made]) -> _Made:
    if key not in clips.made:
        clips.made[key] = make()
    return clips.made[key]


def analysis_of(clips: ClipLibrary, stored: Any, agent: Any) -> Analysis | Clip:
    """A row of an agent's actions. One that sits, or idles on the floor, is played whole."""

    def make() -> Analysis | Clip:
        name, role = stored.action.name, stored.role
        if role in ("SIT", "IDLE"):
            clip = loop_of(clips.read(stored, agent))
            if role == "SIT" or clip.is_low:
                return clip
        found = analyse(name, fit, poses, (len(poses.shift) - 1) / seconds, role)
        if found.fault and role == "AUTO":
            raise AuthoringError(f"Action '{name}' cannot be used. {found.fault} Choose its Kind.")
        if found.fault:
            raise AuthoringError(
                f"The feet in action '{name}' do not step forwards. "
                "Choose another action, or use this one for idling or as a gesture."
            )
        return found

    fit, poses, seconds = read = clips.sampled(stored, agent)
    return _once(clips, (id(read), stored.role), make)


def library_in(clips: ClipLibrary, agent: Any) -> tuple[Library | None, list[Analysis]]:
    """That of the agent's folders alone, and their captures."""

    def make() -> tuple[Library, list[Analysis]]:
        library = Library([], found := analyses_in(folders))
        checked(folders, library)
        return library, found

    folders = folders_of(deciding(clips.scene, agent))
    return _once(clips, folders, make) if folders else (None, [])


def motion_of(
    clips: ClipLibrary, agent: Any, agent_id: int, style: Style, femininity: float
) -> Motion:
    """Where several of its actions are of one stated kind, each member of a crowd draws one."""
    by_role: dict[str, list[Any]] = {}
    for stored in bake_settings(agent).clips:
        by_role.setdefault(stored.role, []).append(stored)
    own = [analysis_of(clips, stored, agent) for stored in by_role.pop("AUTO", ())]
    whole: dict[str, Clip] = {}
    for role, options in by_role.items():
        stored = options[random_stream(agent_id, role).integers(len(options))]
        if isinstance(each := analysis_of(clips, stored, agent), Clip):
            whole[role] = each
        else:
            own.append(each)
    chosen = tuple(each for each in own if isinstance(each, Analysis))
    library, found = library_in(clips, agent)
    if chosen or (not library and "IDLE" in whole):
        library = _once(clips, (chosen, library), lambda: Library(chosen, found))
    if not library:
        return Motion((), whole.get("SIT"))
    if "SIT" not in whole and (seated := library.seated_loops):
        whole["SIT"] = seated[random_stream(agent_id, "SIT").integers(len(seated))]
    source = Matching(library, agent_id, style, femininity, whole.get("IDLE"))
    return Motion((source,), whole.get("SIT"))
