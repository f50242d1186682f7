"""One run of the tracker over a clip, whether it is the first or a rerun."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tracker.api.detectors import OwnDetector, choose
from tracker.api.fingerprint import fingerprint
from tracker.errors import NothingFoundError
from tracker.files import PathLike
from tracker.methods.recipe import Classes, Recipe
from tracker.recognition.class_sets import ClassSet
from tracker.refinement.following import follow
from tracker.results import Finding, OnProgress, Record, Stretch, Target
from tracker.tracking.multi import MultiTracker
from tracker.video.clip import Clip


@dataclass(frozen=True)
class Run:
    method: str
    classes: Classes
    effort: str
    settings: Mapping[str, object] = field(default_factory=dict)
    finding: Finding | None = None  # without one, it follows the drawn targets alone
    detector: OwnDetector | None = None
    detections: PathLike | None = None

    def over(
        self,
        clip: Clip,
        span: range,
        targets: Sequence[Target],
        on_progress: OnProgress | None,
        *,
        bounds: Sequence[Stretch] = (),
        must_find: bool = False,
    ) -> tuple[Record, Recipe]:
        """The record has no events yet."""
        finding = self.finding
        recipe, chosen = choose(
            self.method, self.classes, self.effort, self.settings, finding.auto if finding else None,
            self.detector, self.detections, (clip, span), thorough=bool(finding and finding.thorough),
        )  # fmt: skip
        most = finding.most_targets if finding else 0
        # A drawn hand, too, is held to its patch of skin.
        finder = MultiTracker(recipe, chosen, most) if finding or chosen.is_exact else None
        tracks, glimpses, span = follow(clip, span, recipe, targets, finder, on_progress, bounds)
        if must_find and not (tracks or (glimpses and finding and finding.thorough)):
            raise NothingFoundError(
                chosen.warning or f"found nothing to follow in {clip.path.name}; draw a box instead"
            )
        record = Record(
            clip_name=clip.name,
            clip_frames=len(clip),
            width=clip.width,
            height=clip.height,
            start=span.start,
            times=clip.times[span.start : span.stop],
            method=self.method,
            classes=recipe.class_set.name,
            effort=self.effort,
            tracks=tuple(tracks),
            warnings=tuple(filter(None, (clip.damage, *(finder.warnings if finder else ())))),
            fingerprint=fingerprint(clip, span),
            glimpses=glimpses,
            settings={name: str(getattr(recipe.settings, name)) for name in self.settings},
            own_classes=_own_classes(recipe.class_set),
            finding=finding,
        )
        return record, recipe


def _own_classes(class_set: ClassSet) -> bytes:
    if not class_set.pictures:
        return b""
    from tracker.recognition.own_classes import packed  # its picture readers are slow to import

    return packed(class_set)
