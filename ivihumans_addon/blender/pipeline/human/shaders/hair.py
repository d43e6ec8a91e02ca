"""Hair on cards: a dyed map, split into strands. Brows and lashes too."""

from .....core.cast.shading import FLOW, THINNING
from ....base.nodes import Value
from .graph import DYED, WHITE, ShaderGraph

HAIR = DYED | {"Second Colour": WHITE, "Grey": 0.0, "Alpha": 1.0, "Metre": 1.0}
BROWS = {"Colour": WHITE, "Roughness": 0.6, "Alpha": 1.0, "Contrast": 1.0}


def hair(g: ShaderGraph) -> Value:
    strands, locks = _strands(g)
    light = g.lightness().at_most(2.2)
    # Hairs go grey one by one.
    greyed = g.ramp(g["Grey"] * 0.95 - 0.1 + strands * 1.4 + locks * 0.4, 0.15, 0.8) * (
        g["Grey"] > 0
    )
    colour = g.mix(greyed, g["Colour"], g["Second Colour"])
    colour *= light * (strands * 1.7 + locks * 1.0 + 1).at_least(0.2)
    # An edge frays into strands, where the map would only blur.
    full = g["Alpha"] * (1 - g.attribute(THINNING)[2])
    alpha = g.ramp(full + strands * g.ramp(full, 0, 0.2, 0, 1.5), 0.12, 0.9)
    return g.shader(
        "BsdfPrincipled",
        Base_Color=colour,
        Roughness=g["Roughness"],
        Specular_IOR_Level=(strands * 0.9 + light * 0.28).at_least(0),
        Specular_Tint=g.mix(
            0.55, WHITE, g.node("ShaderNodeVectorMath", colour, operation="NORMALIZE")[0]
        ),
        Normal=g.bump(strands * 0.0005 + locks * 0.002),
        Alpha=alpha.at_least(g.too_deep),
    )


def _strands(g: ShaderGraph) -> tuple[Value, Value]:
    """Noise that is drawn out along the hair, fine and coarse.

    It is turned about the middle of each small cell, as one turn of the whole would swirl it.
    """
    uv = g.node("ShaderNodeUVMap")[0]
    cosine, sine, scale = g.attribute(FLOW)[1]
    cell = g.node("ShaderNodeTexVoronoi", uv, 22.0, voronoi_dimensions="2D")
    angle = g.math("ARCTAN2", sine, cosine) * -0.5
    turned = g.shader("VectorRotate", {"rotation_type": "Z_AXIS"}, Vector=uv - cell[2], Angle=angle)
    at = turned * scale * (1.0, 0.03, 0.0) + cell[1]
    return g.noise(at, 0.001, 1, flat=True), g.noise(at, 0.005, flat=True)


def brows(g: ShaderGraph) -> Value:
    alpha = g.ramp(g["Alpha"] * g["Contrast"] - g.attribute(THINNING)[2], 0, 1)
    return g.shader(
        "BsdfPrincipled",
        Base_Color=g["Colour"],
        Roughness=g["Roughness"],
        Specular_IOR_Level=0.1,
        Alpha=alpha.at_least(g.too_deep),
    )
