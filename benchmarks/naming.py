"""How often single pictures are named right: python -m benchmarks.naming DATA

DATA holds VOC2007, 101_ObjectCategories and hands, in the layouts that training reads.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
import typer

from tracker.features.crops import crop
from tracker.methods.recipe import Recipe
from tracker.recognition.class_sets import ClassSet
from tracker.recognition.classifier import Classifier
from tracker.results import OTHER, Floats, Image
from training.naming.sources import MOST_PORTRAITS, UNLISTED, portrait, portraits
from training.stills import Thing, load, voc_names, voc_things

DRAWS, CLASSES, PICTURES, TESTED = 20, 10, 5, 30


def share_named(classifier: Classifier, described: list[tuple[str, Floats]]) -> float:
    return float(
        np.mean([classifier.labels[classifier.costs_of(x).argmin()] == label for label, x in described])
    )


def clear_things(data: Path, names: list[str]) -> dict[str, list[Thing]]:
    by_kind = defaultdict(list)
    for name in names:
        for thing in voc_things(data, name):
            if not thing.difficult:
                by_kind[thing.kind].append(thing)
    return dict(sorted(by_kind.items()))


def unlisted_things(data: Path) -> tuple[dict[str, list[Thing]], dict[str, list[Thing]]]:
    """Photos and tests of Caltech's classes that are none of `everyday`'s. Training saw none of the tests."""
    photos, tests = {}, {}
    for folder in sorted({x.picture.parent for x in portraits(data, "caltech") if x.kind == UNLISTED}):
        things = [portrait(path, folder.name) for path in sorted(folder.iterdir())[: MOST_PORTRAITS + 10]]
        photos[folder.name], tests[folder.name] = things[:MOST_PORTRAITS], things[MOST_PORTRAITS:]
    return photos, tests


def photo_of(thing: Thing) -> Image:
    box = thing.box.grown(1.1)
    return crop(load(thing.picture), box, (round(box.w), round(box.h)))


def own_classes(method: str, photos: dict[str, list[Thing]], tests: dict[str, list[Thing]]) -> str:
    """Each draw takes some classes from a few photos each, and as many others as outsiders."""
    random, shares, described = np.random.default_rng(0), [], dict[str, list[Floats]]()
    for _ in range(DRAWS):
        drawn = random.permutation(list(tests))[: 2 * CLASSES].tolist()
        pictures = {
            k: [photo_of(photos[k][n]) for n in random.permutation(len(photos[k]))[:PICTURES]]
            for k in drawn[:CLASSES]
        }
        own = Recipe.choose(
            method, ClassSet("own", {k: (k,) for k in pictures}, pictures=pictures)
        ).classifier
        assert own
        for kind in set(drawn) - set(described):
            described[kind] = [own.extractor.describe(load(x.picture), x.box) for x in tests[kind][:TESTED]]
        inside = [(kind, x) for kind in drawn[:CLASSES] for x in described[kind]]
        outside = [(OTHER, x) for kind in drawn[CLASSES:] for x in described[kind]]
        shares.append([share_named(own, inside), share_named(own, outside)])
    right, refused = np.mean(shares, axis=0)
    return f"{right:.1%} of their own are named rightly, and {refused:.1%} of outsiders are `other`"


def voc_share(method: str, tests: dict[str, list[Thing]]) -> float:
    recipe, right = Recipe.choose(method, "voc"), []
    for thing in (thing for things in tests.values() for thing in things[:TESTED]):
        classifier = recipe.target_classifier()
        assert classifier
        right.append(
            recipe.class_set.labels[classifier.costs(load(thing.picture), thing.box).argmin()] == thing.kind
        )
    return float(np.mean(right))


def main(data: Path, method: str = "hybrid") -> None:
    hands = Recipe.choose(method, "hands").classifier
    assert hands
    paths = sorted(data.glob("hands/test/*/*/*"))
    named = [hands.labels[hands.costs_of_picture(load(path)).argmin()] == path.parent.name for path in paths]
    print(f"hands: {np.mean(named):.1%} of {len(named)}")
    photos, tests = (clear_things(data, voc_names(data, split)) for split in ("trainval", "held-out"))
    print(f"voc: {voc_share(method, tests):.1%}")
    print(f"own classes from VOC: {own_classes(method, photos, tests)}")
    photos, tests = unlisted_things(data)
    print(f"own classes from Caltech-101: {own_classes(method, photos, tests)}")


if __name__ == "__main__":
    typer.run(main)
