"""Train the network for a fixed time: python -m training.network.train DATA DINOV2_WEIGHTS OUT"""

import math
import time
from pathlib import Path

import torch
import torch.nn.functional as F
import typer
from safetensors.torch import save_file
from torch import Tensor

from training.network.losses import detect_loss, match_loss
from training.network.model import WIDTH, Network, Trunk
from training.network.samples import KINDS, Samples
from training.stills import HELD_OUT, voc_names, voc_things


def make_optimiser(network: Network, prototypes: Tensor) -> torch.optim.Optimizer:
    """The heads learn fastest, and each block of the trunk more slowly than the one after it."""

    def rate(name: str) -> float:
        if name.startswith("trunk.blocks"):
            return 2e-4 * 0.85 ** (len(network.trunk.blocks) - 1 - int(name.split(".")[2]))
        return 6e-5 if name.startswith("trunk") else 1e-3

    groups: dict[tuple[float, bool], list[Tensor]] = {(1e-3, False): [prototypes]}
    for name, p in network.named_parameters():
        groups.setdefault((rate(name), name.endswith("weight") and p.ndim > 1), []).append(p)
    return torch.optim.AdamW(
        [
            {"params": ps, "peak": peak, "weight_decay": 0.05 * decays}
            for (peak, decays), ps in groups.items()
        ],
        fused=True,
    )


def main(data: Path, dinov2: str, out: str, seconds: float = 1530, batch: int = 256) -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.set_default_device(device)
    names = voc_names(data, "trainval") + voc_names(data, "test")[:-HELD_OUT]
    crops = sorted([*data.glob("hands/train/*/*/*.*"), *data.glob("scenes/*.*")])
    samples = Samples([voc_things(data, name) for name in sorted(names)], crops)
    network, teacher = Network(), Trunk(12, grid=12)
    network.trunk.load_dinov2(dinov2)
    teacher_norm = teacher.load_dinov2(dinov2)
    pretrained = {k: v.clone() for k, v in network.trunk.state_dict().items()}

    prototypes = torch.nn.Parameter(torch.randn(len(KINDS), WIDTH) * 0.02)  # used in training only
    optimiser = make_optimiser(network, prototypes)
    if device == "cuda":
        for block in network.trunk.blocks:
            block.compile(dynamic=True)
    start, step, totals = time.time(), 0, torch.zeros(3)
    while (done := (time.time() - start) / seconds) < 1:
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * min(1, (step + 1) / 200) * (1 + math.cos(math.pi * done)) / 2
        *pair, target, present, same = samples.match(batch, cells=(6, 5, 7, 6, 8)[step % 5])
        picture, boxes, kinds = samples.detect(max(batch // 12, 1), n=(392, 448, 532)[step % 3])
        crop, clean, kind = samples.embed(batch // 2)
        with torch.autocast(device, torch.bfloat16):
            with torch.no_grad():
                wanted = F.normalize(teacher_norm(teacher(teacher.tokens(clean))[:, 0]).float(), dim=1)
            matched, detected, embedded = network.match(*pair), network.detect(picture), network.embed(crop)
        matching, overlap = match_loss(matched, target, present, same)
        detecting, cosine = detect_loss(detected, boxes, kinds), (embedded * wanted).sum(1).mean()
        naming = F.cross_entropy(
            20 * embedded @ F.normalize(prototypes).T, kind, ignore_index=-1, label_smoothing=0.1
        )
        optimiser.zero_grad()
        (matching + 0.5 * detecting + 3 * (1 - cosine) + 0.25 * naming).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        step, totals = step + 1, totals + torch.stack([overlap, detecting, cosine]).detach()
        if step % 500 == 0:
            print(
                step,
                f"{time.time() - start:.0f} s; IoU, detection loss, cosine:",
                (totals / 500).cpu().numpy().round(3),
                flush=True,
            )
            totals.zero_()
    print(step, "steps")
    # Fully tuned, the trunk matches backgrounds too well; part of the way back, it tracks real video better.
    network.trunk.load_state_dict(
        {k: pretrained[k].lerp(v, 0.6) for k, v in network.trunk.state_dict().items()}
    )
    save_file({k: v.half().cpu().contiguous() for k, v in network.state_dict().items()}, out)


if __name__ == "__main__":
    typer.run(main)
