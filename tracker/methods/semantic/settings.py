"""The `semantic` method's settings."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Interval

from tracker.methods.settings import Count, Settings, Share

Weight = Annotated[float, Interval(ge=0, le=1000)]


@dataclass(frozen=True)
class SemanticSettings(Settings):
    follow_above: Share = 0.15
    hold_above: Share = 0.2
    regain_above: Share = 0.4
    learn_above: Share = 0.3
    regain_elsewhere_above: Share = 0.85
    models: Literal["both", "online", "offline"] = "both"
    simultaneous: bool = False  # Eq. 9: choose the box and the category together
    words_in_search: bool = False  # Eq. 5, which section IV.A leaves to recognition
    # The paper's weights. Each is multiplied by its term's confidence (Eq. 8).
    points_weight: Weight = 0.15
    colour_weight: Weight = 2.0
    words_weight: Weight = 0.3
    edges_weight: Weight = 2.5
    people_weight: Weight = 0.02
    # Terms that the paper does not have; 0 turns each off.
    filter_weight: Weight = 0.03
    layout_weight: Weight = 1.0
    contrast_weight: Weight = 0.5
    size_weight: Weight = 1.0
    # The search.
    working_side: Annotated[int, Interval(ge=24, le=128)] = 52  # the target's, in resampled pixels
    shortlist: Count = 24  # of the coarse candidates, how many the offline terms are computed for
    margin: float = 1.4
    rate: float = 0.025
    lrate: float = 0.05
    crate: float = 0.04
    hrate: float = 0.1
    aspect: float = 1.0
    mix: float = 0.6
    far: float = 0.1
    tau: float = 0.5
    sigma: float = 0.5
    tol: float = 0.12
    lctx: float = 1.25
    cgain: float = 1.0
    fgain: float = 1.0
    escale: float = 0.05
    vel: float = 0.0
    pfg: float = 0.5
    anchor: float = 0.0
    pmax: int = 400
    a: float = 0
    k: float = 1.5
    pw: float = 2
    floor: float = 1
    b: float = 0
    c: float = 0
