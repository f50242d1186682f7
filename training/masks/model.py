"""SAM 2's four parts (Ravi and others, 2024), for one object in a square picture.

The picture's side is any multiple of 32. A grid is rows x columns x channels, and a cell is 16 pixels wide.
"""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from training.masks.weights import Weights

MEAN, DEVIATION = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
# For each block of Hiera: its width, its window, and whether it halves the grid. The published windows of
# 14 cells are nearly a whole crop, so those blocks attend to all of it.
BLOCKS = [(96, 8, False), (192, 8, True), (192, 4, False), (384, 4, True)]
BLOCKS += [*[(384, 0, False)] * 6, (768, 0, True), (768, 0, False)]
HEAD_WIDTH, WIDTH, MEMORY_WIDTH = 96, 256, 64
POINTER_HORIZON = 15  # frames


def encode(w: Weights, picture: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The cells, the same as they are when nothing is remembered, and details at strides of 8 and 4."""
    backbone = "vision_encoder.backbone"
    rgb = (picture.float()[..., [2, 1, 0]] - 255 * MEAN) / (255 * DEVIATION)
    x = w.convolve(f"{backbone}.patch_embed.projection", rgb, 4)
    side = x.shape[0]
    stretch = F.interpolate(torch.eye(7)[None, None], (side, 7), mode="bicubic")[0, 0]
    coarse = w[f"{backbone}.pos_embed"][0].permute(1, 2, 0)
    x = x + stretch @ (stretch @ coarse.flatten(1)).reshape(-1, 7, 96)
    x = x + w[f"{backbone}.pos_embed_window"][0].permute(1, 2, 0).repeat(side // 8, side // 8, 1)
    stages = {}
    for number, (width, window, halves) in enumerate(BLOCKS):
        x = stages[width] = _hiera_block(w, f"{backbone}.blocks.{number}", x, width, window, halves)
    top = w.linear("vision_encoder.neck.convs.0", stages[768])
    cells = w.linear("vision_encoder.neck.convs.1", stages[384]) + _shuffled(top.repeat(1, 1, 4))
    details = w.linear("stride_8", stages[192]), w.linear("stride_4", stages[96])
    return cells, cells + w["no_memory_embedding"], *details


def recall(
    w: Weights, cells: Tensor, memories: Tensor, slots: Tensor, pointers: Tensor, ages: Tensor
) -> Tensor:
    """The cells, conditioned on earlier frames.

    A memory's slot is 0 for the latest frame, and 6 for a prompted one. Pointers' ages are in frames.
    """
    side = cells.shape[0]
    angles = _coordinates(torch.arange(side).float())[..., None] * _frequencies(64)
    cos, sin = angles.flatten(1).cos(), angles.flatten(1).sin()

    def rotated(x: Tensor) -> Tensor:
        even, odd = x.split(WIDTH // 2, -1)
        return torch.cat([even * cos - odd * sin, odd * cos + even * sin], -1)

    memories = memories.flatten(1, 2)
    placed = memories + _sine_places(side, MEMORY_WIDTH) + w["memory_temporal_positional_encoding"][slots, 0]
    phases = ages[:, None] / POINTER_HORIZON * _frequencies(64).repeat_interleave(2)
    dates = w.linear(
        "temporal_positional_encoding_projection_layer", torch.cat([phases.sin(), phases.cos()], 1)
    )
    pointers = pointers.reshape(-1, 4, MEMORY_WIDTH)
    dated = (pointers + dates[:, None]).flatten(0, 1)
    values = torch.cat([memories.flatten(0, 1), pointers.flatten(0, 1)])
    x = cells.flatten(0, 1) + 0.1 * _sine_places(side, WIDTH)
    for number in range(4):
        layer = f"memory_attention.layers.{number}"
        own, cross = f"{layer}.self_attn", f"{layer}.cross_attn_image"
        y = w.norm(f"{layer}.layer_norm1", x, 1e-5)
        queries, keys = (rotated(w.linear(f"{own}.{part}_proj", y)) for part in "qk")
        x = x + w.linear(f"{own}.out", _attention(queries, keys, y, WIDTH))
        queries = rotated(w.linear(f"{cross}.q_proj", w.norm(f"{layer}.layer_norm2", x, 1e-5)))
        keys = rotated(w.linear(f"{cross}.k_proj", placed)).flatten(0, 1)
        keys = torch.cat([keys, w.linear(f"{cross}.k_proj", dated)])
        x = x + w.linear(f"{cross}.out", _attention(queries, keys, values, WIDTH))
        y = w.linear(f"{layer}.linear1", w.norm(f"{layer}.layer_norm3", x, 1e-5))
        x = x + w.linear(f"{layer}.linear2", y.relu())
    return w.norm("memory_attention.layer_norm", x, 1e-5).reshape(cells.shape)


def decode(
    w: Weights, cells: Tensor, stride_8: Tensor, stride_4: Tensor, points: Tensor, roles: Tensor
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Four masks' logits, expected IoUs and object pointers, and the logit that the object is there.

    Points are shares of the picture. A role is 0 for off the object, 1 for on it, 2 and 3 for a box's
    corners, and 4 for padding.
    """
    side, decoder = cells.shape[0], "mask_decoder.transformer"
    meanings = torch.cat([w[f"prompt_encoder.{name}_embed.weight"] for name in ("point", "not_a_point")])
    prompts = meanings[roles] + (roles < 4).float()[:, None] * _fourier_places(w, points)
    outputs = [w[f"mask_decoder.{name}.weight"] for name in ("obj_score_token", "iou_token", "mask_tokens")]
    tokens = first = torch.cat([*outputs, prompts])
    places = _fourier_places(w, _coordinates((torch.arange(side) + 0.5) / side))
    image = cells.flatten(0, 1) + w["prompt_encoder.no_mask_embed.weight"]

    def attend(name: str, width: int, *inputs: Tensor) -> Tensor:
        queries, keys, values = (
            w.linear(f"{name}.{part}_proj", x).reshape(-1, 8, width // 8).transpose(0, 1)
            for part, x in zip("qkv", inputs, strict=True)
        )
        return w.linear(
            f"{name}.o_proj", _attention(queries, keys, values, width // 8).transpose(0, 1).reshape(-1, width)
        )

    for number in range(2):
        layer = f"{decoder}.layers.{number}"
        placed = tokens + first if number else tokens
        mixed = attend(f"{layer}.self_attn", WIDTH, placed, placed, tokens)
        tokens = w.norm(f"{layer}.layer_norm1", tokens + mixed if number else mixed, 1e-5)
        mixed = attend(f"{layer}.cross_attn_token_to_image", 128, tokens + first, image + places, image)
        tokens = w.norm(f"{layer}.layer_norm2", tokens + mixed, 1e-5)
        tokens = w.norm(f"{layer}.layer_norm3", tokens + w.perceptron(f"{layer}.mlp", tokens), 1e-5)
        mixed = attend(f"{layer}.cross_attn_image_to_token", 128, image + places, tokens + first, tokens)
        image = w.norm(f"{layer}.layer_norm4", image + mixed, 1e-5)
    mixed = attend(f"{decoder}.final_attn_token_to_image", 128, tokens + first, image + places, image)
    tokens = w.norm(f"{decoder}.layer_norm_final_attn", tokens + mixed, 1e-5)

    fine = _shuffled(w.linear("mask_decoder.upscale_conv1", image.reshape(cells.shape))) + stride_8
    fine = F.gelu(w.norm("mask_decoder.upscale_layer_norm", fine))
    fine = F.gelu(_shuffled(w.linear("mask_decoder.upscale_conv2", fine)) + stride_4)
    kernels = [
        w.perceptron(f"mask_decoder.output_hypernetworks_mlps.{n}", tokens[2 + n : 3 + n]) for n in range(4)
    ]
    return (
        (torch.cat(kernels) @ fine.flatten(0, 1).T).reshape(4, 4 * side, -1),
        w.perceptron("mask_decoder.iou_prediction_head", tokens[1:2])[0].sigmoid(),
        w.perceptron("object_pointer_proj", tokens[2:6]),
        w.perceptron("mask_decoder.pred_obj_score_head", tokens[:1])[0],
    )


def memorise(w: Weights, cells: Tensor, mask: Tensor) -> Tensor:
    """`mask` is the chance that each pixel of the picture is on the object."""
    x, shrinker = 20 * mask[..., None] - 10, "memory_encoder.mask_downsampler"
    for layer in (f"{shrinker}.layers.{number}" for number in range(4)):
        x = F.gelu(w.norm(f"{layer}.layer_norm", w.convolve(f"{layer}.conv", x, 2)))
    x = w.linear(f"{shrinker}.final_conv", x) + w.linear("memory_encoder.feature_projection", cells)
    for layer in (f"memory_encoder.memory_fuser.layers.{number}" for number in range(2)):
        y = w.norm(f"{layer}.layer_norm", w.convolve(f"{layer}.depthwise_conv", x))
        y = w.linear(f"{layer}.pointwise_conv2", F.gelu(w.linear(f"{layer}.pointwise_conv1", y)))
        x = x + w[f"{layer}.scale"] * y
    return w.linear("memory_encoder.projection", x)


def _hiera_block(w: Weights, name: str, x: Tensor, width: int, window: int, halves: bool) -> Tensor:
    y = w.norm(f"{name}.layer_norm1", x)
    side = window or x.shape[0]
    across, heads = x.shape[0] // side, width // HEAD_WIDTH
    mixed = w.linear(f"{name}.attn.qkv", y).reshape(across, side, across, side, 3 * heads, HEAD_WIDTH)
    queries, keys, values = mixed.permute(4, 0, 2, 1, 3, 5).split(heads)
    if halves:
        x, queries, side = _halved(w.linear(f"{name}.proj", y)), _halved(queries), side // 2
    mixed = _attention(queries.flatten(3, 4), keys.flatten(3, 4), values.flatten(3, 4), HEAD_WIDTH)
    mixed = mixed.reshape(heads, across, across, side, side, HEAD_WIDTH).permute(1, 3, 2, 4, 0, 5)
    x = x + w.linear(f"{name}.attn.proj", mixed.reshape(x.shape))
    return x + w.perceptron(f"{name}.mlp", w.norm(f"{name}.layer_norm2", x), F.gelu)


def _attention(queries: Tensor, keys: Tensor, values: Tensor, width: int) -> Tensor:
    return (queries @ keys.transpose(-1, -2) * width**-0.5).softmax(-1) @ values


def _halved(grid: Tensor) -> Tensor:
    rows = torch.maximum(grid[..., 0::2, :, :], grid[..., 1::2, :, :])
    return torch.maximum(rows[..., 0::2, :], rows[..., 1::2, :])


def _shuffled(grid: Tensor) -> Tensor:
    """Each cell's channels are shared among four cells."""
    side = grid.shape[0]
    return grid.reshape(side, side, 2, -1).transpose(1, 2).reshape(2 * side, 2 * side, -1)


def _coordinates(axis: Tensor) -> Tensor:
    """Each cell's x and y, in reading order."""
    return torch.stack(torch.meshgrid(axis, axis, indexing="ij")[::-1], -1).flatten(0, 1)


def _frequencies(count: int) -> Tensor:
    return 10000 ** -(torch.arange(count) / count)


def _sine_places(side: int, width: int) -> Tensor:
    turns = _coordinates((torch.arange(side) + 1.0) / side)[:, [1, 0], None]
    angles = 2 * math.pi * turns * _frequencies(width // 4)
    return torch.stack([angles.sin(), angles.cos()], -1).flatten(1)


def _fourier_places(w: Weights, shares: Tensor) -> Tensor:
    angles = 2 * math.pi * (2 * shares - 1) @ w["shared_image_embedding.positional_embedding"]
    return torch.cat([angles.sin(), angles.cos()], 1)
