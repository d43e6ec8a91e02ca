"""Cloth with its weave and pattern, and the solid things that people wear and carry."""

import math

from .....core.cast.creases import CREASES
from .....core.cast.shading import GRAIN, Pattern, Stuff
from ....base.nodes import Value
from .graph import DYED, WHITE, ShaderGraph

SOLID = DYED | {"Dye": 1.0, "Alpha": 1.0, "Normal": None, "Metre": 1.0}
SOLID |= {"Logo From": None, "Logo To": None}
CLOTH = SOLID | {"Second Colour": WHITE, "Pattern": 0.0, "Pattern Size": 0.02, "Pattern Share": 0.4}
CLOTH |= {"Rib Size": 0.002, "Rib Slant": 0.0, "Marl": 0.2, "Sheen": 0.2, "Creases": 1.0}
SOLID = SOLID | {"Metallic": 0.0, "Grain": 0.0, "Glow": 0.0}

# What sets one stuff apart from the others of its group.
WEAVES = {
    Stuff.CLOTH: {"Rib Size": 0.001, "Marl": 0.12, "Sheen": 0.1, "Creases": 1.0},
    Stuff.JERSEY: {"Rib Size": 0.0014, "Marl": 0.3, "Sheen": 0.15, "Creases": 0.8},
    Stuff.DENIM: {"Rib Size": 0.002, "Rib Slant": 1.0, "Marl": 0.7, "Sheen": 0.08, "Creases": 0.7},
    Stuff.WOOL: {"Rib Size": 0.0015, "Rib Slant": 1.0, "Marl": 0.4, "Sheen": 0.15, "Creases": 0.6},
    Stuff.KNIT: {"Rib Size": 0.006, "Marl": 0.6, "Sheen": 0.3, "Creases": 0.9},
    Stuff.NYLON: {"Rib Size": 0.0005, "Marl": 0.04, "Sheen": 0.05, "Creases": 1.4},
    Stuff.LEATHER: {"Grain": 1.0},
    Stuff.METAL: {"Metallic": 1.0},
    Stuff.SCREEN: {"Glow": 0.6},
}


def _dyed(g: ShaderGraph, colour: Value) -> Value:
    uv = g.node("ShaderNodeUVMap")[0]
    u, v, _ = (uv - g["Logo From"]) * (g["Logo To"] - uv)
    light = g.ramp(u.at_most(v), 0, 1e-5, g.lightness(), 1)
    dyed = g.node("ShaderNodeVectorMath", colour * light, 0.75, operation="MINIMUM")[0]
    return g.mix(g["Dye"], g["Map"], dyed)


def cloth(g: ShaderGraph) -> Value:
    grain = g.attribute(GRAIN)[1]
    across, along, _ = grain
    colour = _dyed(
        g, g.mix(_pattern(g, grain / g["Pattern Size"]), g["Colour"], g["Second Colour"])
    )
    ribs = g.math("SINE", (across + along * g["Rib Slant"]) / g["Rib Size"] * math.tau)
    yarn = g.noise(g.rest * (1.0, 1.0, 0.4), 0.0022, 1)
    wear = g.noise(g.rest, 0.09, 2)
    # Folds hang down, and at the joints they run across. A ridge is where a noise passes zero.
    gathered = g.attribute(CREASES)[2]
    bent = g.vector(across * 0.22, along + wear * 0.05 + across * 0.12, 0)
    crossing = _ridge(g, g.noise(bent, 0.04, 0.5, flat=True)) * (gathered * 0.9 + 0.1)
    hanging = _ridge(g, g.noise(g.rest * (1.0, 1.0, 0.16) + wear * 0.05, 0.075)) * (1 - gathered)
    folds = (crossing + hanging * (wear * 2 + 0.7).at_least(0)) * g["Creases"]
    # Under an even sky a bump hardly shows, so the colour has a little of it too.
    colour *= (yarn * 1.3 + ribs * 0.15) * g["Marl"] + wear * 0.25 + folds * 0.36 + 1
    relief = folds * 0.008
    return g.shader(
        "BsdfPrincipled",
        Base_Color=colour * (1 - g.backfacing * 0.6),
        Roughness=g["Roughness"],
        Specular_IOR_Level=g.ramp(g["Roughness"], 0.4, 0.9, 0.4, 0.12),
        Sheen_Weight=g["Sheen"],
        Sheen_Roughness=0.45,
        Sheen_Tint=g.node("ShaderNodeGamma", colour, 0.4)[0],
        Normal=g.bump(relief + ribs * g["Rib Size"] * 0.05, g["Normal"]),
        Alpha=g["Alpha"].at_least(g.too_deep),
    )


def _ridge(g: ShaderGraph, noise: Value) -> Value:
    """From about -0.5 in a trough to 0.5 on a crest."""
    return 0.7 - g.math("SQRT", noise * noise + 0.002) * 5


def _pattern(g: ShaderGraph, at: Value) -> Value:
    """How much of the second colour shows. All are in one shader, which EEVEE compiles once."""
    across, along, _ = at
    share = g["Pattern Share"]
    hoops, stripes = along % 1 < share, across % 1 < share
    dots = g.vector((across + along.floor() * 0.5) % 1 - 0.5, along % 1 - 0.5, 0).length()
    patterns = {
        Pattern.HOOPS: hoops,
        Pattern.STRIPES: stripes,
        Pattern.CHECK: (hoops + stripes) * 0.5,
        Pattern.DOTS: dots < share * 0.5,
        Pattern.PRINT: g.noise(at, 0.7, 1.5, flat=True) < (share - 0.5) * 0.4,
        Pattern.DIAGONAL: (across + along) % 1 < share,
    }
    chosen = [g.math("COMPARE", g["Pattern"], int(each), 0.5) for each in patterns]
    return g.weighted(list(patterns.values()), chosen)


def solid(g: ShaderGraph) -> Value:
    wear = g.noise(g.rest, 0.02, 2) * g["Grain"]
    colour = _dyed(g, g["Colour"]) * (wear * 0.5 + 1)
    relief = g.noise(g.rest, 0.0015) * g["Grain"] * 0.00015 + wear * 0.0008
    return g.shader(
        "BsdfPrincipled",
        Base_Color=colour,
        Roughness=g["Roughness"] + wear * 0.3,
        Metallic=g["Metallic"],
        Specular_IOR_Level=0.35,
        Emission_Color=colour,
        Emission_Strength=g["Glow"],
        Normal=g.bump(relief, g["Normal"]),
        Alpha=g["Alpha"].at_least(g.too_deep),
    )
