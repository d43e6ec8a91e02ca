"""Eyes, whose irises are dyed, and the clear surfaces of corneas and lenses."""

from .....core.cast.shading import IRIS_RADIUS, IRISES
from ....base.nodes import Value
from .graph import DYED, ShaderGraph

EYE = DYED
CLEAR = {"Roughness": 0.03}


def eye(g: ShaderGraph) -> Value:
    uv = g.node("ShaderNodeUVMap")[0]
    left, right = ((uv - (u, v, 0.0)).length() for u, v in IRISES)
    out = left.at_most(right) / IRIS_RADIUS
    iris = g["Colour"] * g.lightness() * g.ramp(out, 0.75, 1.0, 1.0, 0.35)
    iris *= g.ramp(out, 0.3, 0.38)
    white = g["Map"] * g.mix(g.ramp(out, 1.3, 2.6), (1.05, 1.03, 1.0), (0.95, 0.74, 0.7))
    white_share = g.ramp(out, 0.95, 1.1)
    return g.shader(
        "BsdfPrincipled",
        Base_Color=g.mix(white_share, iris, white),
        Roughness=g["Roughness"],
        Specular_IOR_Level=white_share * 0.3,
    )


def clear(g: ShaderGraph) -> Value:
    """It reflects but does not refract, so light reaches what is behind it in any engine."""
    share = g.shader("Fresnel", IOR=1.45).at_most(0.35) * (1 - g.backfacing)
    gloss = g.shader("BsdfAnisotropic", Color=(1.0, 1.0, 1.0), Roughness=g["Roughness"])
    return g.node("ShaderNodeMixShader", share, g.shader("BsdfTransparent"), gloss)[0]
