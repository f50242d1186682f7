"""SAM 2.1 tiny's published weights, as layers that are called by name."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor

SOURCE = "facebook/sam2.1-hiera-tiny"

Product = Callable[[str, Tensor, Tensor, Tensor], Tensor]  # a layer's name, its input, weight and bias


class Weights:
    """Every matrix product goes through `product`, which compression replaces to watch or to quantise it."""

    def __init__(self) -> None:
        self.tensors = load_file(hf_hub_download(SOURCE, "model.safetensors"))
        self.product: Product = lambda _, x, weight, bias: F.linear(x, weight, bias)
        self._fold()

    def __getitem__(self, name: str) -> Tensor:
        return self.tensors[name]

    def pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self[f"{name}.weight"], self[f"{name}.bias"]

    def linear(self, name: str, x: Tensor) -> Tensor:
        return self.product(name, x, *self.pair(name))

    def norm(self, name: str, x: Tensor, eps: float = 1e-6) -> Tensor:
        weight, bias = self.pair(name)
        return F.layer_norm(x, [weight.numel()], weight, bias, eps)

    def perceptron(self, name: str, x: Tensor, activation: Callable[[Tensor], Tensor] = F.relu) -> Tensor:
        x = activation(self.linear(f"{name}.proj_in", x))
        if f"{name}.layers.0.weight" in self.tensors:
            x = activation(self.linear(f"{name}.layers.0", x))
        return self.linear(f"{name}.proj_out", x)

    def convolve(self, name: str, grid: Tensor, stride: int = 1) -> Tensor:
        """`grid` is rows x columns x channels."""
        weight, bias = self.pair(name)
        side = 7 if "depthwise" in name or "patch" in name else 3
        groups = bias.numel() if "depthwise" in name else 1
        return F.conv2d(grid.permute(2, 0, 1)[None], weight, bias, stride, side // 2, 1, groups)[0].permute(
            1, 2, 0
        )

    def _fold(self) -> None:
        """Rewrite what can be done in fewer or plainer steps, with the same result."""
        for name, tensor in self.tensors.items():
            if tensor.ndim == 4 and tensor.shape[2:] == (1, 1):
                self.tensors[name] = tensor.flatten(1)
        for step in ("mask_decoder.upscale_conv1", "mask_decoder.upscale_conv2"):
            weight, bias = self.pair(step)  # a transposed convolution is a product and a pixel shuffle
            self._set(step, weight.permute(2, 3, 1, 0).flatten(0, 2), bias.repeat(4))
        self._chain("stride_4", "vision_encoder.neck.convs.3", "mask_decoder.conv_s0")
        self._chain("stride_8", "vision_encoder.neck.convs.2", "mask_decoder.conv_s1")
        for layer in range(4):
            for kind in ("self_attn", "cross_attn_image"):
                attention = f"memory_attention.layers.{layer}.{kind}"  # of one head, so values can wait
                self._chain(f"{attention}.out", f"{attention}.v_proj", f"{attention}.o_proj")
                for rotated in (f"{attention}.q_proj", f"{attention}.k_proj"):  # pairs become halves
                    self._set(rotated, *(torch.cat([x[0::2], x[1::2]]) for x in self.pair(rotated)))

    def _chain(self, name: str, first: str, second: str) -> None:
        (inner, inner_bias), (outer, outer_bias) = self.pair(first), self.pair(second)
        self._set(name, outer @ inner, outer @ inner_bias + outer_bias)

    def _set(self, name: str, weight: Tensor, bias: Tensor) -> None:
        self.tensors |= {f"{name}.weight": weight.contiguous(), f"{name}.bias": bias}
