"""From targets, drawn or found, to tracks."""

from collections.abc import Sequence
from dataclasses import replace

from tracker.covers import Glimpse
from tracker.errors import ClipError
from tracker.methods.recipe import Recipe
from tracker.refinement.labels import relabelled
from tracker.refinement.passes import Runner
from tracker.refinement.tracklets import DrawnTracklet
from tracker.results import ABSENT, Keyframe, OnProgress, Target, Track
from tracker.tracking.multi import MultiTracker
from tracker.tracking.steps import Step, Steps
from tracker.video.clip import Clip


def follow(
    clip: Clip,
    span: range,
    recipe: Recipe,
    targets: Sequence[Target],
    finding: MultiTracker | None,
    on_progress: OnProgress | None,
) -> tuple[list[Track], tuple[Glimpse, ...], range]:
    """The drawn tracks and then the found ones, the glimpses, and as much of `span` as could be read.

    Each target's keyframes are in order.
    """
    firsts = [target.keyframes[0].frame for target in targets]
    overlap = max(firsts) - (span.start if finding else min(firsts)) if firsts else 0
    runner = Runner(clip, recipe, len(span) + overlap, on_progress)
    keys = [(track_id, target, key) for track_id, target in enumerate(targets, 1) for key in target.keyframes]
    forward = [_forward(track_id, target, key, span, {}) for track_id, target, key in keys]
    span, found = runner.run(forward, span, finding)
    if not span or not all(tracklet.steps for tracklet in forward):
        raise ClipError(clip.damage or f"{clip.path.name} ends before the frame to start from")
    paths: dict[int, Steps] = {track_id: {} for track_id in range(1, len(targets) + 1)}
    for tracklet in forward:
        paths[tracklet.track_id] |= tracklet.refined()
    backward = [_backward(track_id, target, key, span, paths[track_id]) for track_id, target, key in keys]
    _run_backward(runner, backward, span, paths)
    tracks = [_track(track_id, targets[track_id - 1], path, recipe) for track_id, path in paths.items()]
    for path in found.paths(list(paths.values())):
        key = next(Keyframe(frame, step.detection.box) for frame, step in path.items() if step.detection)
        tracks.append(_track(len(tracks) + 1, Target((key,)), path, recipe))
    return tracks, found.glimpses(tracks), span


def correct(
    clip: Clip, span: range, recipe: Recipe, track: Track, key: Keyframe, on_progress: OnProgress | None
) -> Track:
    """Track both ways from one more keyframe, each way only until the new path rejoins the old."""
    others = [other for other in track.target.keyframes if other.frame != key.frame]
    target = replace(track.target, keyframes=tuple(sorted([*others, key], key=lambda one: one.frame)))
    path = {frame: Step(track.at(frame)) for frame in span}
    forward = _forward(track.id, target, key, span, dict(path))
    backward = _backward(track.id, target, key, span, dict(path))
    runner = Runner(clip, recipe, len(forward.frames) + len(backward.frames), on_progress)
    runner.run([forward], span)
    path |= forward.refined()
    _run_backward(runner, [backward], span, {track.id: path})
    observations = [step.seen for step in path.values()]
    if not recipe.class_set.changing:  # it is the same thing as before, and the user may have named it
        labels = (track.at(min(max(frame, track.start), track.frames[-1])) for frame in span)
        observations = [
            replace(seen, label=old.label, label_confidence=old.label_confidence)
            for seen, old in zip(observations, labels, strict=True)
        ]
    return Track(track.id, target, span.start, tuple(observations))


def _forward(track_id: int, target: Target, key: Keyframe, span: range, earlier: Steps) -> DrawnTracklet:
    after = min((other.frame for other in target.keyframes if other.frame > key.frame), default=span.stop)
    return DrawnTracklet(track_id, key.box, range(key.frame, after), earlier)


def _backward(track_id: int, target: Target, key: Keyframe, span: range, earlier: Steps) -> DrawnTracklet:
    before = max(
        (other.frame for other in target.keyframes if other.frame < key.frame), default=span.start - 1
    )
    # The tracklet that came forward from the keyframe before stopped just short of this one.
    older = {frame: step for frame, step in earlier.items() if frame < key.frame}
    return DrawnTracklet(track_id, key.box, range(key.frame, before, -1), older)


def _run_backward(
    runner: Runner, tracklets: Sequence[DrawnTracklet], span: range, paths: dict[int, Steps]
) -> None:
    tracklets = [tracklet for tracklet in tracklets if len(tracklet.frames) > 1]
    runner.run(tracklets, span[::-1])
    for tracklet in tracklets:
        steps = tracklet.refined()
        if tracklet.earlier and not tracklet.rejoined and tracklet.frames[-1] > span.start:
            # The two paths never met, so each is believed on the half nearer its own keyframe.
            steps = dict(list(steps.items())[: (len(steps) + 1) // 2])
        paths[tracklet.track_id] |= steps


def _track(track_id: int, target: Target, path: Steps, recipe: Recipe) -> Track:
    steps = [path.get(frame, Step(ABSENT)) for frame in range(min(path), max(path) + 1)]
    return Track(track_id, target, min(path), tuple(relabelled(steps, recipe)))
