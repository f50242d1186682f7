"""One trunk (the first blocks of DINOv2-small) that answers three questions.

match:  where is this template in that search region?
detect: which PASCAL VOC objects are in this picture?
embed:  what does this crop look like? (distilled from the whole DINOv2-small)

Images are RGB in [0, 1], shaped (batch, 3, H, W), with H and W multiples of 14.
"""

import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import Tensor, nn

from tracker.network.heads import PATCH
from tracker.network.kinds import VOC_KINDS

WIDTH, HEADS = 384, 6


class Block(nn.Module):
    def __init__(self, width: int = WIDTH, heads: int = HEADS) -> None:
        super().__init__()
        self.heads = heads
        self.norm1, self.norm2 = nn.LayerNorm(width, eps=1e-6), nn.LayerNorm(width, eps=1e-6)
        self.qkv, self.proj = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.fc1, self.fc2 = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def forward(self, x: Tensor) -> Tensor:
        # Spelt out, with fixed sizes, attention exports to a graph that runs 6% faster.
        batch, width, heads = x.shape[0], self.proj.in_features, self.heads
        q, k, v = (
            self.qkv(self.norm1(x)).view(batch, -1, 3 * heads, width // heads).transpose(1, 2).split(heads, 1)
        )
        attention = (q @ k.transpose(2, 3) * (heads / width) ** 0.5).softmax(-1)
        x = x + self.proj((attention @ v).transpose(1, 2).reshape(batch, -1, width))
        return x + self.fc2(F.gelu(self.fc1(self.norm2(x))))


class Trunk(nn.Module):
    def __init__(self, depth: int, grid: int) -> None:
        super().__init__()
        self.patches = nn.Linear(3 * PATCH * PATCH, WIDTH)
        self.cls = nn.Parameter(torch.zeros(1, 1, WIDTH))
        self.positions = nn.Parameter(torch.zeros(1, WIDTH, grid, grid))
        self.blocks = nn.ModuleList(Block() for _ in range(depth))
        self.register_buffer("mean", torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1), False)
        self.register_buffer("std", torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1), False)

    def tokens(self, image: Tensor) -> Tensor:
        cells = F.pixel_unshuffle((image - self.mean) / self.std, PATCH)
        positions = F.interpolate(self.positions, cells.shape[2:], mode="bilinear")
        return self.patches(cells.flatten(2).transpose(1, 2)) + positions.flatten(2).transpose(1, 2)

    def forward(self, *tokens: Tensor) -> Tensor:
        x = torch.cat([self.cls.expand(tokens[0].shape[0], -1, -1), *tokens], 1)
        for block in self.blocks:
            x = block(x)
        return x

    def load_dinov2(self, path: str) -> nn.LayerNorm:
        """Load facebook/dinov2-small, folding in its layer scales. Returns its last norm."""
        w = {k: v.float() for k, v in load_file(path).items()}
        positions = w["embeddings.position_embeddings"]
        grid = positions[:, 1:].reshape(1, 37, 37, WIDTH).permute(0, 3, 1, 2)
        state = {
            "patches.weight": w["embeddings.patch_embeddings.projection.weight"].flatten(1),
            "patches.bias": w["embeddings.patch_embeddings.projection.bias"],
            "cls": w["embeddings.cls_token"] + positions[:, :1],
            "positions": F.interpolate(grid, self.positions.shape[2:], mode="bicubic"),
        }
        for i in range(len(self.blocks)):
            old, new = f"encoder.layer.{i}.", f"blocks.{i}."
            for p in ("weight", "bias"):
                parts = [w[f"{old}attention.attention.{n}.{p}"] for n in ("query", "key", "value")]
                state[f"{new}qkv.{p}"] = torch.cat(parts)
                for ours, theirs in (("norm1", "norm1"), ("norm2", "norm2"), ("fc1", "mlp.fc1")):
                    state[f"{new}{ours}.{p}"] = w[f"{old}{theirs}.{p}"]
                for ours, theirs, n in (("proj", "attention.output.dense", 1), ("fc2", "mlp.fc2", 2)):
                    scale = w[f"{old}layer_scale{n}.lambda1"]
                    state[f"{new}{ours}.{p}"] = w[f"{old}{theirs}.{p}"] * (
                        scale[:, None] if p == "weight" else scale
                    )
        self.load_state_dict(state)
        norm = nn.LayerNorm(WIDTH, eps=1e-6)
        norm.load_state_dict({p: w[f"layernorm.{p}"] for p in ("weight", "bias")})
        return norm


class DenseHead(nn.Module):
    """Per cell: four log distances (left, top, right, bottom; see `decode`), then score logits."""

    def __init__(self, width: int, scores: int) -> None:
        super().__init__()
        self.reduce = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, width), nn.GELU())
        self.convs = nn.Sequential(
            nn.Conv2d(width, width, 3, padding=1), nn.GELU(),
            nn.Conv2d(width, width, 3, padding=1), nn.GELU(),
            nn.Conv2d(width, 4 + scores, 1),
        )  # fmt: skip
        self.convs[-1].bias.data = torch.tensor([0.0] * 4 + [-4.0] * scores)

    def forward(self, tokens: Tensor, image: Tensor) -> Tensor:
        rows, columns = image.shape[2] // PATCH, image.shape[3] // PATCH
        return self.on_grid(tokens[:, -rows * columns :].unflatten(1, (rows, columns)))

    def on_grid(self, cells: Tensor) -> Tensor:
        """`cells` is (batch, rows, columns, WIDTH)."""
        return self.convs(self.reduce(cells).permute(0, 3, 1, 2))


class Network(nn.Module):
    def __init__(self, depth: int = 8) -> None:
        super().__init__()
        self.trunk = Trunk(depth, grid=18)
        self.roles = nn.Parameter(torch.randn(3, WIDTH) * 0.01)  # target, its context, search
        self.match_head = DenseHead(96, 2)
        self.detect_head = DenseHead(128, len(VOC_KINDS))
        self.embed_norm = nn.LayerNorm(WIDTH)
        self.embed_head = nn.Sequential(nn.Linear(2 * WIDTH, 640), nn.GELU(), nn.Linear(640, WIDTH))

    def match(self, template: Tensor, inside: Tensor, search: Tensor) -> Tensor:
        """Scores: expected IoU with the target; same instance, as against same class.

        The template spans 2 sqrt(wh) and the search region 4 sqrt(wh), both square.
        `inside` is (batch, template cells, 1): the share of each cell that the box covers.
        """
        target, context, region = self.roles
        z = self.trunk.tokens(template) + inside * target + (1 - inside) * context
        return self.match_head(self.trunk(z, self.trunk.tokens(search) + region), search)

    def detect(self, image: Tensor) -> Tensor:
        """Scores: expected IoU with an object of each of VOC_KINDS."""
        return self.detect_head(self.trunk(self.trunk.tokens(image)), image)

    def embed(self, crop: Tensor) -> Tensor:
        """A unit vector for the box, grown by a tenth and stretched to 112 x 112."""
        return self.pool(self.trunk(self.trunk.tokens(crop)))

    def pool(self, tokens: Tensor) -> Tensor:
        x = self.embed_norm(tokens)
        return F.normalize(self.embed_head(torch.cat([x[:, 0], x[:, 1:].mean(1)], 1)).float(), dim=1)


def decode(maps: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Cell centres, corner boxes (both in input pixels) and score logits, one row per cell."""
    ys, xs = ((torch.arange(n, device=maps.device) + 0.5) * PATCH for n in maps.shape[2:])
    centres = torch.stack(torch.meshgrid(xs, ys, indexing="xy"), -1).flatten(0, 1)
    rows = maps.float().flatten(2).transpose(1, 2)
    reach = rows[..., :4].clamp(-5, 4).exp() * 2 * PATCH
    return centres, torch.cat([centres - reach[..., :2], centres + reach[..., 2:]], -1), rows[..., 4:]
