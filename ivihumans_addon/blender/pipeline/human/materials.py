"""The material for a shading and a finish. Equal ones are shared, and found again by name."""

import re
import zlib
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path
from typing import Any

import bpy

from ....core.cast.generated.provider import STUFFS
from ....core.cast.look import Finish
from ....core.cast.palettes import Colour
from ....core.cast.shading import Shading, Stuff
from ...base.datablocks.states import AS_MADE, record, state_of
from ...base.materials import new_material, principled_of
from ...base.stamps import BAKED
from ...base.units import unit_scale
from .finishes import apply_finish, opacity_of
from .images import name_in_packs
from .surfaces import add_map, build_surface, is_cut_out

_NAMES = {Stuff.EYE: "Gloss"}
_LONGEST_NAME = 28  # bytes of another's name within ours, which Blender cuts at 63


def material_for(shading: Shading, finish: Finish) -> bpy.types.Material:
    if finish != Finish.COLOUR:
        return _finish_for(shading, finish)
    word, code = shading.stuff.name.title(), _code(shading.colour)
    if shading.is_plain:
        name = f"{_NAMES.get(shading.stuff, word)} {code}"
        return _shared(name, lambda: _plain(shading.colour, shading.roughness))
    scale = unit_scale(bpy.context.scene)  # instances too are that size once they are placed
    return _shared(
        f"{word} {code} {_digest(*astuple(shading), scale)}",
        lambda: build_surface(shading, scale),
    )


def _finish_for(shading: Shading, finish: Finish) -> Any:
    word = finish.name.title()
    if shading.stuff in (Stuff.CORNEA, Stuff.GLASS):
        return _shared("Clear", lambda: _finished(finish, lambda _: 0.0))
    if shading.colour_map and is_cut_out(shading):
        name = f"{word} {shading.stuff.name.title()} {_digest(shading.colour_map)}"
        return _shared(
            name, lambda: _finished(finish, lambda m: add_map(m, shading.colour_map).outputs[1])
        )
    return _shared(word, lambda: _finished(finish))


def finished(own: Any, finish: Finish) -> Any:
    """What stands for an artist's material, or for none, in a finish. It keeps what is cut out."""
    opacity = opacity_of(own)
    if isinstance(opacity, float):
        return material_for(Shading(Stuff.CLOTH if opacity else Stuff.GLASS, (1, 1, 1)), finish)

    def change(copy: Any) -> None:
        for node in [node for node in copy.node_tree.nodes if node.type == "OUTPUT_MATERIAL"]:
            copy.node_tree.nodes.remove(node)
        _recoated(copy, finish, opacity)

    return derived(own, finish.name.title(), (), change)


def derived(own: Any, word: str, facts: tuple[Any, ...], change: Callable[[Any], None]) -> Any:
    """A changed copy of an artist's material. It is shared while that and the `facts` last."""

    def make() -> Any:
        copy = own.copy()
        copy = copy.make_local(clear_liboverride=True) if copy.override_library else copy
        copy.use_fake_user = False
        change(copy)
        return copy

    short = own.name.encode()[:_LONGEST_NAME].decode(errors="ignore")
    return _shared(f"{word} {short} {_digest(own.name_full, state_of(own), *facts)}", make)


def _recoated(material: Any, finish: Finish, opacity: Any) -> Any:
    nodes = material.node_tree.nodes
    source = nodes[opacity.node.name].outputs[opacity.node.outputs[:].index(opacity)]
    shader, output = nodes.new("ShaderNodeBsdfPrincipled"), nodes.new("ShaderNodeOutputMaterial")
    right = max(node.location.x for node in nodes)
    shader.location, output.location = (right + 900, 0), (right + 1200, 0)
    material.node_tree.links.new(shader.outputs[0], output.inputs[0])
    apply_finish(material, shader, finish, source)
    return material


def _shared(name: str, make: Callable[[], Any]) -> Any:
    name = f"IViHumans {name}"
    while found := bpy.data.materials.get((name, None)):  # pyright: ignore[reportArgumentType]
        if found.get(BAKED):
            return found
        name += "+"  # the author has made that one their own
    material = make()
    material.name, material[BAKED] = name, True
    record(material)
    return material


def record_older_materials() -> None:
    """Work out from their names how those were made that date from before this was recorded."""
    roughnesses = {_NAMES.get(s, s.name.title()): roughness for s, roughness in STUFFS.values()}
    for material in [m for m in bpy.data.materials if BAKED in m and AS_MADE not in m]:
        if material.library:
            continue
        _, stuff, code, *_ = *material.name.rstrip("+").split(" "), "", ""
        colour: Any = material.diffuse_color[:3]
        is_named = _code(colour) == code or colour[0] == colour[1] == colour[2]
        if stuff in ("White", "Ghost"):
            model = _finished(Finish[stuff.upper()])
        else:
            model = _plain(colour if is_named else (0, 0, 0), roughnesses.get(stuff, 0.8))
        record(material, state_of(model) | {"name": material.name})
        bpy.data.materials.remove(model)


def _code(colour: Colour) -> str:
    return bytes(min(round(255 * channel**0.4545), 255) for channel in colour).hex()


def _digest(*values: Any) -> str:
    """The same on every machine, whatever its folders and its last decimals."""
    text = repr([name_in_packs(each) if isinstance(each, Path) else each for each in values])
    text = re.sub(r"(?<=\.\d{4})\d+", "", text)
    return f"{zlib.crc32(text.encode()):08x}"


def _plain(colour: Colour, roughness: float) -> Any:
    material = new_material("Plain")
    material.diffuse_color = (*colour, 1)
    material.roughness = max(roughness, 0.35)
    material.specular_intensity = 0.6 - 0.55 * roughness
    inputs = principled_of(material).inputs
    inputs["Base Color"].default_value = (*colour, 1)
    inputs["Roughness"].default_value = roughness
    inputs["Specular IOR Level"].default_value = 0.6 - 0.55 * roughness
    return material


def _finished(finish: Finish, opacity: Callable[[Any], Any] = lambda _: 1.0) -> Any:
    material = new_material("Finish")
    apply_finish(material, principled_of(material), finish, opacity(material))
    return material
