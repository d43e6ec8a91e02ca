"""Small skinned characters, with their bones named and built as various programs have them."""

import bpy
import numpy as np
from mathutils import Matrix, Vector
from solids import box_mesh

_FINGERS = ("thumb", "index", "middle", "ring", "little")
_PARTS = "hips spine chest neck head collar arm forearm hand thigh shin foot toes".split()  # noqa: SIM905

# The names of `_PARTS`, then of a finger's bone. {S} is Left, {s} is L and {l} is l.
CONVENTIONS = {
    "Mixamo": "mixamorig:Hips mixamorig:Spine mixamorig:Spine2 mixamorig:Neck mixamorig:Head "
    "mixamorig:{S}Shoulder mixamorig:{S}Arm mixamorig:{S}ForeArm mixamorig:{S}Hand "
    "mixamorig:{S}UpLeg mixamorig:{S}Leg mixamorig:{S}Foot mixamorig:{S}ToeBase "
    "mixamorig:{S}Hand{Finger}{n}",
    "Rigify": "spine spine.001 spine.003 spine.004 spine.006 shoulder.{s} upper_arm.{s} "
    "forearm.{s} hand.{s} thigh.{s} shin.{s} foot.{s} toe.{s} f_{finger}.0{n}.{s}",
    "MakeHuman": "root spine03 spine01 neck01 head clavicle.{s} upperarm01.{s} lowerarm01.{s} "
    "wrist.{s} upperleg01.{s} lowerleg01.{s} foot.{s} toe1-1.{s} finger{f}-{n}.{s}",
    "Unreal": "pelvis spine_01 spine_03 neck_01 head clavicle_{l} upperarm_{l} lowerarm_{l} "
    "hand_{l} thigh_{l} calf_{l} foot_{l} ball_{l} {finger}_0{n}_{l}",
    "VRM": "J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_UpperChest J_Bip_C_Neck J_Bip_C_Head "
    "J_Bip_{s}_Shoulder J_Bip_{s}_UpperArm J_Bip_{s}_LowerArm J_Bip_{s}_Hand J_Bip_{s}_UpperLeg "
    "J_Bip_{s}_LowerLeg J_Bip_{s}_Foot J_Bip_{s}_ToeBase J_Bip_{s}_{Finger}{n}",
    "Rocketbox": "Bip01_Pelvis Bip01_Spine Bip01_Spine2 Bip01_Neck Bip01_Head Bip01_{s}_Clavicle "
    "Bip01_{s}_UpperArm Bip01_{s}_Forearm Bip01_{s}_Hand Bip01_{s}_Thigh Bip01_{s}_Calf "
    "Bip01_{s}_Foot Bip01_{s}_Toe0 Bip01_{s}_Finger{biped}",
    "Renderpeople": " ".join(
        f"rp_nathan_animated_003_walking_{name}"
        for name in "hip spine_01 spine_03 neck head shoulder_{l} upperarm_{l} lowerarm_{l} "  # noqa: SIM905
        "hand_{l} upperleg_{l} lowerleg_{l} foot_{l} ball_{l} {finger}_0{n}_{l}".split()
    ),
    "Character Creator": " ".join(
        f"CC_Base_{name}"
        for name in "Hip Waist Spine02 NeckTwist01 Head {s}_Clavicle {s}_Upperarm {s}_Forearm "  # noqa: SIM905
        "{s}_Hand {s}_Thigh {s}_Calf {s}_Foot {s}_ToeBase {s}_{Short}{n}".split()
    ),
    "BVH": "Hips Chest Chest2 Neck Head {S}Collar {S}Shoulder {S}Elbow {S}Wrist {S}Hip {S}Knee "
    "{S}Ankle {S}Toe {S}{Finger}{n}",
    "Poser": "hip abdomen chest neck head {l}Collar {l}Shldr {l}ForeArm {l}Hand {l}Thigh {l}Shin "
    "{l}Foot {l}Toe {l}{Finger}{n}",
    "unknown": " ".join(f"Knochen{n}x{{k}}" for n in range(13)) + " Glied{f}x{n}x{k}",
}
_JOINTS = {
    "hips": "hips",
    "chest": "upper_chest",
    "neck": "neck",
    "head": "head",
    "collar": "shoulder",
    "arm": "upper_arm",
    "forearm": "lower_arm",
    "hand": "hand",
    "thigh": "upper_leg",
    "shin": "lower_leg",
    "foot": "foot",
    "toes": "toes",
}


def bones_of(convention, arms_down=0.0):
    """Rows of name, parent's name, head, tail and the canonical joint, for a person facing -Y."""
    *patterns, digit = CONVENTIONS[convention].split()
    pattern, rows = dict(zip(_PARTS, patterns, strict=True)), []

    def chain(parent, parts, points, side=""):
        words = {"S": side.title(), "s": side[:1].upper(), "l": side[:1], "k": len(side)}
        for part, head, tail in zip(parts, points, points[1:], strict=False):
            name, joint = pattern[part].format(**words), _JOINTS.get(part)
            rows.append((name, parent, head, tail, f"{side}_{joint}" if side else joint))
            parent = name
        return words

    chain(None, _PARTS[:5], [(0, 0, z) for z in (0.97, 1.1, 1.28, 1.48, 1.58, 1.75)])
    for side, x in (("left", 1), ("right", -1)):
        leg = [(0.1, 0, 0.92), (0.11, -0.01, 0.5), (0.12, 0.02, 0.09), (0.12, -0.12, 0.02)]
        chain(rows[0][0], _PARTS[9:], np.array([*leg, (0.12, -0.19, 0.02)]) * (x, 1, 1), side)
        shoulder = np.array([0.18 * x, 0.0, 1.43])
        out = np.array([np.cos(arms_down) * x, 0, -np.sin(arms_down)])
        arm = [(0.03 * x, 0, 1.44), *(shoulder + out * far for far in (0, 0.28, 0.54, 0.62))]
        words = chain(rows[2][0], _PARTS[5:9], arm, side)
        hand = rows[-1][0]
        for f, finger in enumerate(_FINGERS, 1):
            parent = hand
            root = shoulder + out * (0.63 if f > 1 else 0.57) + (0, 0.02 * (f - 3), 0)
            for n in (1, 2, 3):
                words["Short"] = {"middle": "Mid", "little": "Pinky"}.get(finger, finger.title())
                words["biped"] = f"{f - 1}{n - 1 or ''}"
                name = digit.format(**words, f=f, n=n, finger=finger, Finger=finger.title())
                first = f"{side}_{finger}_{'proximal' if f > 1 else 'metacarpal'}"
                ends = [root + out * 0.03 * far for far in (n - 1, n)]
                rows.append((name, parent, *ends, first if n == 1 else None))
                parent = name
    return _as_built(convention, rows)


def _as_built(convention, rows):
    """With the hierarchy that the maker's own files have, and their helper bones."""
    named = {row[4]: row for row in rows}
    rehung, helpers = {}, []

    def helper(name, joint, share=0.5):
        parent, _, head, tail, _ = named[joint]
        start = np.add(head, np.subtract(tail, head) * share)
        helpers.append((name, parent, start, start + np.subtract(tail, head) * 0.2, None))

    if convention == "Character Creator":
        helpers.append(("CC_Base_Pelvis", "CC_Base_Hip", (0, 0, 0.96), (0, 0, 0.9), None))
    for side in ("left", "right"):
        letter, thigh = side[0], named[f"{side}_upper_leg"][0]
        if convention == "Rocketbox":
            rehung |= {thigh: "Bip01_Spine", named[f"{side}_shoulder"][0]: "Bip01_Neck"}
        elif convention == "Character Creator":
            rehung[thigh] = "CC_Base_Pelvis"
            helper(f"CC_Base_{letter.upper()}_ToeBaseShareBone", f"{side}_foot")
            helper(f"CC_Base_{letter.upper()}_ElbowShareBone", f"{side}_lower_arm", 0)
        elif convention == "Unreal":
            helper(f"index_01_half_{letter}", f"{side}_index_proximal", 0)
            helper(f"wrist_inner_{letter}", f"{side}_hand", 0)
        twist = {"Character Creator": "{}Twist01", "Unreal": "{}_twist_01_{}"}
        twist["Renderpeople"] = "{}_twist_{}"
        for limb in ("upper_arm", "lower_arm", "upper_leg", "lower_leg") * (convention in twist):
            stem = named[f"{side}_{limb}"][0].removesuffix(f"_{letter}")
            helper(twist[convention].format(stem, letter), f"{side}_{limb}")
    rows = [(name, rehung.get(name, parent), *rest) for name, parent, *rest in rows]
    # A parent is made before its children.
    pelvis = [row for row in helpers if row[0] == "CC_Base_Pelvis"]
    return [rows[0], *pelvis, *rows[1:], *helpers[len(pelvis) :]]


def humanoid(convention="Mixamo", arms_down=0.0, space=None, rolls=False, without=()):
    """The armature object, with a box skinned to each bone. `space` is the object's matrix."""
    space = space or Matrix()
    inside = space.inverted()
    rows = [row for row in bones_of(convention, arms_down) if row[4] not in without]
    rig = bpy.data.objects.new("Character", bpy.data.armatures.new("Character"))
    bpy.context.scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    random = np.random.default_rng(1)
    for name, parent, head, tail, _ in rows:
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail = inside @ Vector(head), inside @ Vector(tail)
        bone.parent = rig.data.edit_bones.get(parent or "")
        bone.roll = random.uniform(-3, 3) * rolls
    bpy.ops.object.mode_set(mode="OBJECT")

    vertices, faces = [], []
    for _, _, head, tail, joint in rows:
        low, high = np.minimum(head, tail) - 0.02, np.maximum(head, tail) + 0.02
        if joint and joint.endswith("_foot"):
            high[1] += 0.04
        corners, quads = box_mesh(low, high)
        faces += [[len(vertices) + corner for corner in quad] for quad in quads]
        vertices += [inside @ Vector(corner) for corner in corners]
    skin = bpy.data.objects.new("Skin", bpy.data.meshes.new("Skin"))
    skin.data.from_pydata(vertices, [], faces)
    for number, (name, *_) in enumerate(rows):
        skin.vertex_groups.new(name=name).add(range(8 * number, 8 * number + 8), 1, "REPLACE")
    skin.modifiers.new("Armature", "ARMATURE").object = skin.parent = rig
    bpy.context.scene.collection.objects.link(skin)
    rig.matrix_world = space
    bpy.context.view_layer.update()
    return rig
