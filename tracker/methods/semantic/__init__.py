"""Fan, Shen and Wu's unified tracking and recognition. It uses no neural network."""

from tracker.methods.protocol import Method
from tracker.methods.semantic.describer import PyramidDescriber
from tracker.methods.semantic.finder import SlidingWindowFinder
from tracker.methods.semantic.locator import EnergyLocator
from tracker.methods.semantic.settings import SemanticSettings

METHOD = Method(
    efforts={
        "fast": SemanticSettings(working_side=40, shortlist=8, recognise_every=20),
        "balanced": SemanticSettings(),
        "best": SemanticSettings(words_in_search=True, shortlist=48),
    },
    locator=EnergyLocator,
    describer=PyramidDescriber,
    finder=SlidingWindowFinder,
)
