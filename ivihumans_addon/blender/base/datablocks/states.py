"""Record a datablock as the bake made it, and tell what the artist has changed since.

A state has an entry for each data path whose value is not the default. The paths come from
Blender's own description of its types, so no setting has to be listed here to be kept.
"""

import base64
import json
import re
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy
from bpy.utils import escape_identifier

from ....core.arrays import Array
from ..animation_data import baked_action, plays_bake
from ..lifetimes import ADD_ON
from ..stamps import BAKED, ROLE, STOCK, UNWATCHED, baked_channels
from .mesh_layers import array_of, digest, layers_of, topology_of, weights_of

State = dict[str, Any]

AS_MADE = "ivihumans_as_made"
MADE = "made:"  # begins the entry of a pointer to something of the bake's

_KNOWN = "~known"  # the entry that names the settings which that version of Blender had

# Derived from other settings, pointing back up, or only the state of the interface.
_IGNORED = re.compile(
    r"rna_type|name|original|tag|use_fake_user|use_extra_user|is_runtime_data|preview.*|.*library.*"
    r"|select(_head|_tail|_.*_handle)?|(is_|show_|use_)?active.*|.*_expanded.*|open_.*|paint_.*|use_paint_.*"
    r"|matrix(_world|_local|_basis)?|dimensions|angle(_x|_y)?|texspace_.*|uv_layer_.*"
    r"|bone|child|reference_key|user|point_cache|motion_path|animation_data|interface|bl_.*"
    r"|image_user|field|collision|depsgraph|is_override_data.*|is_valid|rest_length|node"
)
_NODE_LAYOUT = {"location", "location_absolute", "width", "height", "hide", "parent"}
_LISTS = {"modifiers", "constraints", "bones", "key_blocks", "nodes", "inputs", "outputs"}
_LISTS |= {"targets", "variables", "particle_systems", "background_images", "shader_effects"}


class Plan(NamedTuple):
    """The properties of one of Blender's types."""

    values: list[tuple[str, Any]]  # with the default
    arrays: list[tuple[str, Any]]
    pointers: list[str]  # that can be set
    structs: list[str]  # that it owns
    lists: list[str]
    custom: bool  # whether it takes custom properties


_plans: dict[str, Plan] = ADD_ON.own({})


def plan_of(struct: Any) -> Plan:
    if plan := _plans.get(struct.bl_rna.identifier):
        return plan
    try:
        custom = struct.keys() is not None
    except TypeError:
        custom = False
    plan = _plans[struct.bl_rna.identifier] = Plan([], [], [], [], [], custom)
    for each in struct.bl_rna.properties:
        name = each.identifier
        if not _is_watched(struct, each):
            continue
        if each.type == "COLLECTION":
            plan.lists.extend({name} & _LISTS)
        elif each.type == "POINTER":
            (plan.structs if each.is_readonly else plan.pointers).append(name)
        elif each.is_readonly:
            continue
        elif getattr(each, "is_array", False):
            plan.arrays.append((name, tuple(each.default_array)))
        else:
            flags = each.type == "ENUM" and each.is_enum_flag
            plan.values.append((name, each.default_flag if flags else each.default))
    return plan


def _is_watched(struct: Any, prop: Any) -> bool:
    name, types = prop.identifier, bpy.types
    if getattr(prop, "is_deprecated", False):
        return False
    if isinstance(struct, types.NodeSocket):
        return name == "default_value"
    if isinstance(struct, types.Node) and name in _NODE_LAYOUT:
        return False
    if isinstance(struct, types.Bone | types.PoseBone) and name in ("parent", "hide"):
        return False
    if prop.is_runtime and isinstance(struct, types.ID):  # of an add-on, whose code would run
        return name == "cycles"
    return not _IGNORED.fullmatch(name)


def stem(name: str) -> str:
    """Without the number that Blender adds to a name that is taken."""
    return re.sub(r"\.\d{3,}$", "", name)


def item_path(path: str, name: str) -> str:
    return f'{path}["{escape_identifier(name)}"]'


def items_of(struct: Any, name: str, prefix: str) -> dict[str, Any]:
    """The members of one of its lists, by path."""
    items, path = getattr(struct, name), prefix + name
    if name in ("inputs", "outputs") and not isinstance(struct, bpy.types.Node):
        return {}
    if name in ("inputs", "outputs"):
        return {item_path(path, each.identifier): each for each in items}
    return {
        item_path(path, getattr(each, "name", "") or str(number)): each
        for number, each in enumerate(items)
    }


def drivers_of(block: Any, prefix: str) -> dict[str, Any]:
    data = getattr(block, "animation_data", None)
    return {
        item_path(prefix + "drivers", f"{each.data_path} {each.array_index}"): each
        for each in (data.drivers if data else ())
    }


def custom_names(struct: Any) -> list[str]:
    if not plan_of(struct).custom:
        return []
    names = struct.keys()
    return [n for n in names if not n.startswith("ivihumans") and n not in struct.bl_rna.properties]


def plain(value: Any) -> Any:
    """As JSON holds it. A datablock of the bake's is the same as its successor."""
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, bpy.types.ID):
        return MADE + value.get(ROLE, "") if BAKED in value else value.name_full
    if isinstance(value, bpy.types.bpy_struct):
        return getattr(value, "name", "")
    if isinstance(value, set):
        return sorted(value)
    if hasattr(value, "items"):
        return {key: plain(each) for key, each in value.items()}
    return [plain(each) for each in value]


def _read(struct: Any, prefix: str, state: State) -> None:
    plan = plan_of(struct)
    state[_KNOWN].add(struct.bl_rna.identifier)
    for name, default in plan.values:
        if (value := getattr(struct, name)) != default:
            state[prefix + name] = plain(value)
    for name, default in plan.arrays:
        if (value := getattr(struct, name)[:]) != default:
            state[prefix + name] = plain(value)
    for name in plan.pointers:
        if (value := getattr(struct, name)) is not None:
            state[prefix + name] = plain(value)
    for name in custom_names(struct):
        state[item_path(prefix[:-1], name)] = plain(struct[name])
    for name in plan.structs:
        if inner := owned_struct(struct, name):
            _read(inner, f"{prefix}{name}.", state)
    for name in plan.lists:
        for path, item in items_of(struct, name, prefix).items():
            state[path] = True
            _read(item, path + ".", state)
    if isinstance(struct, bpy.types.ID):
        _read_animation(struct, prefix, state)
        state |= {prefix + path: value for path, value in _contents(struct)}


def owned_struct(struct: Any, name: str) -> Any:
    inner = getattr(struct, name, None)
    return None if isinstance(inner, bpy.types.ID) and not inner.is_embedded_data else inner


def _read_animation(block: Any, prefix: str, state: State) -> None:
    if not (data := getattr(block, "animation_data", None)):
        return
    if data.action and not plays_bake(data):
        state[prefix + "action"] = data.action.name
    if data.nla_tracks:
        state[prefix + "nla_tracks"] = len(data.nla_tracks)
    for path, curve in drivers_of(block, prefix).items():
        state[path] = True
        _read(curve.driver, path + ".", state)


def _contents(block: Any) -> Iterator[tuple[str, Any]]:
    """What Blender does not offer as plain properties, or only one element at a time."""
    if isinstance(block, bpy.types.Object):
        for number, slot in enumerate(block.material_slots):
            if slot.link == "OBJECT":
                yield f"material_slots[{number}]", plain(slot.material)
        if block.field and block.field.type != "NONE":
            yield "field", block.field.type
    elif isinstance(block, bpy.types.Mesh):
        yield "topology", topology_of(block)
        for name, layer in layers_of(block).items():
            yield item_path("attributes", name), digest(layer.values)
        yield "materials", [each and stem(each.name) for each in block.materials]
        if block.shape_keys:
            yield "shape_keys", True
    elif isinstance(block, bpy.types.Key):
        for each in block.key_blocks:
            yield item_path("points", each.name), digest(array_of(each.points, "co", 3))
    elif isinstance(block, bpy.types.Armature):
        yield "collections", [each.name for each in block.collections_all]
        for bone in block.bones:
            yield item_path("rest", bone.name), plain((bone.head_local, bone.tail_local))
    elif isinstance(block, bpy.types.NodeTree):
        links: Any = block.links
        ends = ((k.from_node, k.from_socket, k.to_node, k.to_socket) for k in links)
        yield "links", sorted([a.name, b.identifier, c.name, d.identifier] for a, b, c, d in ends)
        if stock := block.get(STOCK):
            yield "stock", zlib.crc32(str(sorted(map(_outline, stock.all_objects))).encode())


def _outline(obj: Any) -> str:
    """Of one of a crowd's many bodies: enough to notice an edit, which is then set aside."""
    if obj.type != "MESH" or not obj.data.polygons:
        return obj.type
    mesh = obj.data
    layers = sorted(each.name for each in mesh.attributes if each.name[0] != ".")
    worn = [each.material and BAKED in each.material for each in obj.material_slots]
    return str((len(obj.modifiers), layers, worn, digest(array_of(mesh.vertices, "co", 3))))


def state_of(struct: Any, weights: dict[str, Array] | None = None) -> State:
    """`weights` are an object's vertex groups, if they are known."""
    state: State = {"name": stem(struct.name), _KNOWN: set()}
    _read(struct, "", state)
    if isinstance(mesh := getattr(struct, "data", None), bpy.types.Mesh) and BAKED in mesh:
        for name, row in (weights or weights_of(struct)).items():
            state[item_path("vertex_groups", name)] = digest(row)
    plans = [_plans[each] for each in state[_KNOWN]]
    names = {name for plan in plans for name, _ in (*plan.values, *plan.arrays)}
    return state | {_KNOWN: sorted(names)}


def record(block: Any, state: State | None = None) -> None:
    """Note this state, by default the present one, as the bake's own."""
    text = json.dumps(state_of(block) if state is None else state)
    block[AS_MADE] = base64.b64encode(zlib.compress(text.encode())).decode()


def as_made(block: Any) -> State:
    """Empty if it was not recorded."""
    return json.loads(zlib.decompress(base64.b64decode(block[AS_MADE]))) if AS_MADE in block else {}


def differences(one: State, other: State) -> set[str]:
    """Not what only one of them can have, as it comes from another version of Blender."""
    paths = (one.keys() | other.keys()) - {_KNOWN}
    paths = {path for path in paths if one.get(path) != other.get(path)}
    if not (paths and _KNOWN in one and _KNOWN in other):
        return paths
    unshared = set(one[_KNOWN]) ^ set(other[_KNOWN])
    sockets = tuple(path for path in paths if re.search(r'\.(in|out)puts\["[^"]*"\]$', path))
    return {p for p in paths if p.rpartition(".")[2] not in unshared and not p.startswith(sockets)}


def _driven_path(block: Any, path: str) -> str:
    """As a state has it: a socket goes by its name there, and by its number in a driver."""
    if not (found := re.fullmatch(r"(.*\.(?:in|out)puts)(\[\d+\])\.default_value", path)):
        return path
    try:
        socket = block.path_resolve(found[1] + found[2])
    except ValueError:
        return path
    return item_path(found[1], socket.identifier) + ".default_value"


def changes(block: Any) -> set[str]:
    """The paths that the artist has changed, but for values that the bake or a driver moves."""
    moved = {_driven_path(block, each.data_path) for each in drivers_of(block, "").values()}
    if hasattr(block, "animation_data") and (action := baked_action(block)):
        moved |= {path for path, _ in baked_channels(action)}
    unwatched = tuple(block.get(UNWATCHED, ()))
    found = differences(state_of(block), as_made(block)) - moved
    return {path for path in found if not path.startswith(unwatched)}
