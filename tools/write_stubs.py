"""Write Blender's type stubs to `typings/`, where pyright finds them first, with some corrected.

fake-bpy-module marks nearly every pointer as optional. Those below are never None where an add-on's
code runs; all others still have to be checked before they are used.
"""

import re
from importlib.metadata import distribution
from pathlib import Path

NEVER_NONE = {
    "Context": (
        "collection",
        "preferences",
        "scene",
        "tool_settings",
        "view_layer",
        "window_manager",
    ),
    "Scene": ("view_settings",),
    # Only while drawing, which is the only time that a layout is asked for.
    **dict.fromkeys(("Menu", "Operator", "Panel"), ("layout",)),
}


def corrected(types: str) -> str:
    for owner, members in NEVER_NONE.items():
        start = types.index(f"\nclass {owner}(")
        end = types.index("\nclass ", start + 1)
        body, count = re.subn(
            rf"(?m)^(    (?:{'|'.join(members)}): \w+) \| None$", r"\1", types[start:end]
        )
        assert count == len(members), f"the stubs of {owner} have changed"
        types = types[:start] + body + types[end:]
    return types


def main() -> None:
    for file in distribution("fake-bpy-module-4.5").files or ():
        if file.parts[0] == "bpy" and file.suffix == ".pyi":
            stub = file.read_text("utf-8")
            target = Path(__file__).parent.parent / "typings" / file
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(corrected(stub) if file.parent.name == "types" else stub, "utf-8")


if __name__ == "__main__":
    main()
