"""Skin: a dyed map, with pores, blemishes, lips and stubble finer than any map has them."""

from .....core.cast.shading import ZONES
from ....base.nodes import Value
from .graph import DYED, WHITE, ShaderGraph

SKIN = DYED | {"Second Colour": (0.02, 0.01, 0.01), "Lip Colour": WHITE, "Age": 0.3, "Metre": 1.0}

_BLOOD = (1.04, 0.74, 0.74)
_MELANIN = (0.72, 0.56, 0.44)


def skin(g: ShaderGraph) -> Value:
    zones, _, _, flush = g.attribute(ZONES)
    growth, bare, lips = zones
    age = g["Age"]
    lips = g.ramp(lips, 0.25, 0.75)
    shade = g.node("ShaderNodeGamma", g["Map"] / g["Map Mean"], g["Contrast"])[0]
    colour = g["Colour"] * g.mix(bare, shade, WHITE)

    blotches, grain = g.noise(g.rest, 0.011, 2), g.noise(g.rest, 0.0011)
    colour *= g.mix(flush + blotches * (age * 0.9 + 0.5) + 0.08, WHITE, _BLOOD)
    spots = g.ramp(g.noise(g.rest, 0.0035, 1) + blotches * 0.5, 0.13, 0.36)
    colour *= g.mix(spots * (age * 0.8 + 0.2), WHITE, _MELANIN) * (
        grain * 0.3 + blotches * 0.12 + 1
    )
    creases = g.noise(g.rest * (1.0, 0.2, 0.15), 0.0012)
    colour = g.mix(lips * 0.7, colour, g["Lip Colour"] * (creases * 0.5 + 1))

    # The more that grows, the more of the skin its hairs cover.
    hairs = g.noise(g.rest * (1.0, 1.0, 0.3), 0.0016, 1.5) * 1.3
    covered = g.ramp(growth + hairs * g.ramp(growth, 0.1, 0.5, 0, 1.2), 0.0, 0.95)
    colour = g.mix(covered, colour, g["Second Colour"] * g.ramp(hairs, -0.2, 0.25, 0.15, 1.9))

    lines = g.noise(g.rest * (0.22, 0.22, 1.0), 0.0028, 1)
    relief = grain * (age * 0.00012 + 0.00010) + lines * age * 0.00042 + creases * lips * 0.0003
    return g.shader(
        "BsdfPrincipled",
        Base_Color=colour,
        Roughness=g["Roughness"] + blotches * 0.25 - lips * 0.1 - flush * 0.1 + covered * 0.3,
        IOR=1.4,
        Specular_IOR_Level=0.6 - covered * 0.5,
        Subsurface_Weight=0.45 - covered * 0.45,
        Subsurface_Radius=(1.0, 0.4, 0.25),
        Subsurface_Scale=g["Metre"] * 0.005,
        Normal=g.bump(relief + hairs * covered * 0.0006),
        # Burley would light the brows and hair, which are in the same mesh, as skin.
        settings={"subsurface_method": "RANDOM_WALK"},
    )
