"""Drawing stand-ins by the thousand: one model on the GPU, and a few numbers for each figure."""

from functools import cache
from typing import Any

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ....core.arrays import Array
from ...base.lifetimes import ADD_ON
from .mannequin import model

_ROW = 512  # figures in a row of the texture, of three texels each
_VERTEX = f"""
void main() {{
  ivec2 texel = ivec2(gl_InstanceID % {_ROW} * 3, gl_InstanceID / {_ROW});
  vec4 place = texelFetch(figures, texel, 0);
  vec4 pose = texelFetch(figures, texel + ivec2(1, 0), 0);
  vec3 corner = mix(standing + vec3(pose.z * traits.z, 0.0, 0.0), seated, pose.w) * pose.x;
  float turn = place.w + pose.y * traits.y;
  corner.xy = cos(turn) * corner.xy + sin(turn) * vec2(-corner.y, corner.x);
  gl_Position = projection * vec4(place.xyz + corner, 1.0);
  colour = vec4(pow(texelFetch(figures, texel + ivec2(2, 0), 0).rgb * traits.x, vec3(2.2)), 1.0);
}}
"""


@ADD_ON.own
@cache
def _shader() -> Any:
    info: Any = gpu.types.GPUShaderCreateInfo()
    passed: Any = gpu.types.GPUStageInterfaceInfo("ivihumans_stand_in")  # pyright: ignore[reportCallIssue]
    passed.flat("VEC4", "colour")
    info.push_constant("MAT4", "projection")
    info.sampler(0, "FLOAT_2D", "figures")
    for slot, name in enumerate(("standing", "seated", "traits")):
        info.vertex_in(slot, "VEC3", name)
    info.vertex_out(passed)
    info.fragment_out(0, "VEC4", "pixel")
    info.vertex_source(_VERTEX)
    info.fragment_source("void main() { pixel = colour; }")
    return gpu.shader.create_from_info(info)


@ADD_ON.own
@cache
def _batch(detailed: bool) -> Any:
    content: Any = {
        name: each.astype(np.float32) for name, each in model(detailed)._asdict().items()
    }
    return batch_for_shader(_shader(), "TRIS", content)


def draw_stand_ins(figures: Array, detailed: bool) -> None:
    """Each row is x, y, z, heading; height, head's yaw, stride, seated; red, green, blue.

    Lengths are in Blender units. The stride runs from -1 to 1, and seated is 0 or 1.
    """
    if not len(figures):
        return
    texels = np.zeros((-(-len(figures) // _ROW) * _ROW, 12), np.float32)
    texels[: len(figures), :11] = figures
    data = gpu.types.Buffer("FLOAT", texels.size, texels.ravel())  # pyright: ignore[reportCallIssue]
    texture = gpu.types.GPUTexture((3 * _ROW, len(texels) // _ROW), format="RGBA32F", data=data)  # pyright: ignore[reportCallIssue]
    shader = _shader()
    shader.bind()
    view = gpu.matrix.get_projection_matrix() @ gpu.matrix.get_model_view_matrix()
    shader.uniform_float("projection", view)
    shader.uniform_sampler("figures", texture)
    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.state.depth_mask_set(True)
    _batch(detailed).draw_instanced(shader, instance_count=len(figures))
    gpu.state.depth_mask_set(False)
    gpu.state.depth_test_set("NONE")
