"""The default method: optical flow carries the box between looks of the network."""

from tracker.methods.hybrid.padding import hybrid_locator
from tracker.methods.hybrid.settings import EFFORTS
from tracker.methods.protocol import Method
from tracker.network.describer import EmbeddingDescriber
from tracker.network.finder import NetworkFinder

METHOD = Method(EFFORTS, hybrid_locator, EmbeddingDescriber, NetworkFinder)
