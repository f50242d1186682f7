"""Write the mask model's four graphs: python -m training.masks.export CURVATURE"""

import zlib
from collections.abc import Callable
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import onnx
import torch
import typer
from safetensors.torch import load_file
from torch import Tensor, nn

from tracker.files import MODELS
from training.detector.export import halve_on_disk
from training.masks import model
from training.masks.rounding import Rounded, rounded
from training.masks.weights import Weights

GZIP = 31  # zlib's name for that container


class IntegerProduct(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, x: Tensor, levels: Tensor, steps: Tensor, bias: Tensor) -> Tensor:
        return x @ (levels * steps) + bias

    @staticmethod
    def symbolic(graph: Any, x: Any, levels: Any, steps: Any, bias: Any) -> Any:
        zero = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        y = graph.op("com.microsoft::DynamicQuantizeMatMul", x, levels, steps, zero, bias)
        return y.setType(x.type().with_sizes([None] * x.type().dim()))


class Graph(nn.Module):
    def __init__(self, part: Callable[..., Any], w: Weights) -> None:
        super().__init__()
        self.forward = lambda *inputs: part(w, *inputs)


def export(part: Callable[..., Any], w: Weights, folder: Path, **inputs: tuple[Tensor, int]) -> None:
    """Each input comes with the number of its leading axes that are free."""
    examples, traced = tuple(example for example, _ in inputs.values()), BytesIO()
    part(w, *examples)  # so that the rounding is not traced
    torch.onnx.export(
        Graph(part, w),
        examples,
        traced,
        input_names=list(inputs),
        dynamic_axes={name: list(range(free)) for name, (_, free) in inputs.items()},
        opset_version=20,
        dynamo=False,
    )
    graph = onnx.load_from_string(traced.getvalue())
    halve_on_disk(graph.graph)
    # Rounded weights have few values but no repeats, so looking for repeats only costs bits.
    packer = zlib.compressobj(wbits=GZIP, memLevel=7, strategy=zlib.Z_RLE)
    packed = packer.compress(graph.SerializeToString()) + packer.flush()
    (folder / f"masks-{part.__name__}.onnx.gz").write_bytes(packed)


@torch.no_grad()
def main(curvature: Path, coarseness: float = 5.2e-5, folder: Path = MODELS) -> None:
    """A greater `coarseness` gives smaller files and worse masks."""
    w, sums = Weights(), load_file(curvature)

    @cache
    def layer(name: str) -> Rounded:
        return rounded(*w.pair(name), sums[f"{name}/moments"], sums[f"{name}/fisher"], coarseness)

    w.product = lambda name, x, *_: IntegerProduct.apply(x, *layer(name))
    picture = torch.zeros(256, 256, 3, dtype=torch.uint8)
    cells, _, stride_8, stride_4 = ((grid, 2) for grid in model.encode(w, picture))
    export(model.encode, w, folder, picture=(picture, 2))
    export(
        model.recall, w, folder, cells=cells, memories=(torch.zeros(2, 16, 16, 64), 3),
        slots=(torch.tensor([6, 0]), 1), pointers=(torch.zeros(3, 256), 1), ages=(torch.zeros(3), 1),
    )  # fmt: skip
    export(
        model.decode, w, folder, cells=cells, stride_8=stride_8, stride_4=stride_4,
        points=(torch.zeros(3, 2), 1), roles=(torch.tensor([2, 3, 4]), 1),
    )  # fmt: skip
    export(model.memorise, w, folder, cells=cells, mask=(torch.zeros(256, 256), 2))


if __name__ == "__main__":
    typer.run(main)
