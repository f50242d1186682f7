"""Export trained weights to int8 ONNX: python -m training.network.export WEIGHTS

Four graphs of variable size, joined in `tracker.network.heads`, let the heads share one trunk.
It also stores what PyTorch answers for one example frame, which the tests compare the export with.
"""

from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
import torch.nn.functional as F
import typer
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file
from torch import Tensor, nn

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.files import ASSETS, MODELS
from tracker.network.heads import PATCH
from tracker.results import Image
from tracker.video.reading import open_clip
from training.network.memory import add_memory
from training.network.model import WIDTH, DenseHead, Network, decode

REFERENCE = Path(__file__).parents[2] / "tests/data/pytorch-answers.npz"


class Graph(nn.Module):
    """A function of the network's layers, as the module that the exporter wants."""

    def __init__(self, network: nn.Module, function: Callable[..., Tensor]) -> None:
        super().__init__()
        self.network, self.function = network, function

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.function(*inputs)


def as_batch(bgr: Tensor) -> Tensor:
    return bgr.float().permute(2, 0, 1)[None, [2, 1, 0]] / 255


class Tokens(nn.Module):
    """`Trunk.tokens`, with its weights in the order in which BGR pixels lie, which saves shuffling them."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        trunk, order = network.trunk, torch.arange(3 * PATCH**2).view(3, -1).flip(0).T.flatten()
        self.mean, self.std = (x.repeat_interleave(PATCH**2)[order] for x in (trunk.mean, trunk.std))
        self.patches = deepcopy(trunk.patches)
        self.patches.weight.data = trunk.patches.weight[:, order]
        self.positions, self.roles = trunk.positions, network.roles

    def forward(self, bgr: Tensor, roles: Tensor) -> Tensor:
        rows, columns = bgr.shape[0] // PATCH, bgr.shape[1] // PATCH
        cells = bgr.view(rows, PATCH, columns, 3 * PATCH).transpose(1, 2).reshape(-1, 3 * PATCH**2)
        positions = F.interpolate(self.positions, (rows, columns), mode="bilinear").view(WIDTH, -1).T
        tokens = self.patches((cells.float() / 255 - self.mean) / self.std) + positions
        return tokens + (roles[..., None] * self.roles).sum(1)


def dense_rows(head: DenseHead, cells: Tensor) -> Tensor:
    """Per cell: x, y, w, h in input pixels, then each score as a probability."""
    _, corners, logits = decode(head.on_grid(cells[None]))
    return torch.cat([corners[..., :2], corners[..., 2:] - corners[..., :2], logits.sigmoid()], -1)[0]


def export(graph: nn.Module, name: str, **inputs: tuple[Tensor, int]) -> None:
    """Each input is an example, and how many of its leading axes vary."""
    with TemporaryDirectory() as scratch:
        exact = Path(scratch, "exact.onnx")
        torch.onnx.export(
            graph,
            tuple(example for example, _ in inputs.values()),
            exact,
            input_names=list(inputs),
            dynamic_axes={key: list(range(varying)) for key, (_, varying) in inputs.items()},
            opset_version=20,
            dynamo=False,
        )
        # Quantised Conv is slower than float. A reduced range cannot saturate without VNNI.
        quantize_dynamic(
            exact,
            MODELS / f"network-{name}.onnx",
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )


def store_reference(network: Network) -> None:
    frame, box = open_clip(ASSETS / "examples/bottle.mp4").image(0), Box(300, 120, 110, 260)

    def square(context: float, cells: int) -> Image:
        return crop(frame, box.resized(context * box.side, context * box.side), (cells * PATCH,) * 2)

    template, search, thing = square(2, 6), square(4, 12), crop(frame, box, (112, 112))
    z, x, alone = (as_batch(torch.as_tensor(picture)) for picture in (template, search, thing))
    cover = torch.zeros(6, 6)
    cover[1:5, 2:4] = 1
    _, match_corners, match_logits = decode(network.match(z, cover.view(1, -1, 1), x))
    np.savez_compressed(
        REFERENCE,
        template=template,
        cover=cover,
        search=search,
        thing=thing,
        match_corners=match_corners[0],
        match_scores=match_logits[0].sigmoid(),
        embedding=network.embed(alone)[0],
    )


@torch.no_grad()
def main(weights: Path) -> None:
    network = Network().eval()
    network.load_state_dict({name: value.float() for name, value in load_file(weights).items()})
    picture = torch.zeros(6 * PATCH, 8 * PATCH, 3, dtype=torch.uint8)
    tokens, cells = torch.zeros(48, WIDTH), torch.zeros(6, 8, WIDTH)
    export(Tokens(network), "tokens", picture=(picture, 2), roles=(torch.zeros(48, 3), 1))
    export(Graph(network, lambda x: network.trunk(x[None])[0]), "trunk", tokens=(tokens, 1))
    add_memory(MODELS / "network-trunk.onnx")
    export(Graph(network, lambda x: dense_rows(network.match_head, x)), "match", cells=(cells, 2))
    export(Graph(network, lambda x: network.pool(x[None])[0]), "embed", tokens=(tokens, 1))
    store_reference(network)


if __name__ == "__main__":
    typer.run(main)
