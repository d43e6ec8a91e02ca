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
  vec3 neck = texelFetch(poses, ivec2(int(pose.w), int(pose.z)), 0).xyz;
  vec3 point = texelFetch(poses, ivec2(int(corner.x), int(pose.z)), 0).xyz - neck;
  float turn = pose.y * corner.z;
  point.xy = cos(turn) * point.xy + sin(turn) * vec2(-point.y, point.x);
  point = (point + neck) * pose.x;
  point.xy = cos(place.w) * point.xy + sin(place.w) * vec2(-point.y, point.x);
  gl_Position = projection * vec4(place.xyz + point, 1.0);
  colour = vec4(pow(texelFetch(figures, texel + ivec2(2, 0), 0).rgb * corner.y, vec3(2.2)), 1.0);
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
    info.sampler(1, "FLOAT_2D", "poses")
    info.vertex_in(0, "VEC3", "corner")
    info.vertex_out(passed)
    info.fragment_out(0, "VEC4", "pixel")
    info.vertex_source(_VERTEX)
    info.fragment_source("void main() { pixel = colour; }")
    return gpu.shader.create_from_info(info)


def _texture(texels: Array) -> Any:
    """From (rows, columns, 4)."""
    data = gpu.types.Buffer("FLOAT", texels.size, texels.astype(np.float32).ravel())  # pyright: ignore[reportCallIssue]
    return gpu.types.GPUTexture(texels.shape[1::-1], format="RGBA32F", data=data)  # pyright: ignore[reportCallIssue]


@ADD_ON.own
@cache
def _model(detailed: bool, low: bool) -> tuple[Any, Any]:
    """Its triangles, and a texture with a row of points for each pose."""
    points, corners = model(detailed, low)
    content: Any = {"corner": corners.astype(np.float32)}
    texture = _texture(np.pad(points, ((0, 0), (0, 0), (0, 1))))
    return batch_for_shader(_shader(), "TRIS", content), texture


def draw_stand_ins(figures: Array, detailed: bool, low: bool = False) -> None:
    """Each row is x, y, z, heading; height, head's yaw, pose; red, green, blue.

    Lengths are in Blender units. The pose is a row of `reference_loops`, or else of `low_poses`.
    """
    if not len(figures):
        return
    batch, poses = _model(detailed, low)
    texels = np.zeros((-(-len(figures) // _ROW) * _ROW, 12), np.float32)
    texels[: len(figures), :7], texels[: len(figures), 8:11] = figures[:, :7], figures[:, 7:]
    texels[:, 7] = poses.width - 1
    texture = _texture(texels.reshape(-1, 3 * _ROW, 4))
    shader = _shader()
    shader.bind()
    view = gpu.matrix.get_projection_matrix() @ gpu.matrix.get_model_view_matrix()
    shader.uniform_float("projection", view)
    shader.uniform_sampler("figures", texture)
    shader.uniform_sampler("poses", poses)
    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.state.depth_mask_set(True)
    batch.draw_instanced(shader, instance_count=len(figures))
    gpu.state.depth_mask_set(False)
    gpu.state.depth_test_set("NONE")
