"""Fan, Shen and Wu's unified tracking and recognition. It uses no neural network."""

from tracker.methods.protocol import Method
from tracker.methods.semantic.describer import PyramidDescriber
from tracker.methods.semantic.finder import SlidingWindowFinder
from tracker.methods.semantic.locator import EnergyLocator
from tracker.methods.semantic.settings import SemanticSettings

METHOD = Method(
    dict.fromkeys(("fast", "balanced", "best"), SemanticSettings()),
    EnergyLocator,
    PyramidDescriber,
    SlidingWindowFinder,
)
