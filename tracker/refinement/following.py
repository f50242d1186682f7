"""From targets, drawn or found, to tracks."""

from collections.abc import Sequence

from tracker.covers import Glimpse
from tracker.errors import ClipError
from tracker.methods.recipe import Recipe
from tracker.refinement.labels import relabelled
from tracker.refinement.passes import Runner
from tracker.refinement.rounding import rounded
from tracker.refinement.tracklets import DrawnTracklet
from tracker.results import ABSENT, Keyframe, Observation, OnProgress, Origin, Stretch, Target, Track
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
    bounds: Sequence[Stretch] = (),
) -> tuple[list[Track], tuple[Glimpse, ...], range]:
    """The drawn tracks and then the found ones, the glimpses, and as much of `span` as could be read.

    Each target's keyframes are in order. If there are `bounds`, each target is followed only within its own.
    """
    firsts = [target.keyframes[0].frame for target in targets]
    overlap = max(firsts) - (span.start if finding else min(firsts)) if firsts else 0
    runner = Runner(clip, recipe, len(span) + overlap, on_progress)
    within = dict(enumerate(bounds or [Stretch()] * len(targets), 1))
    keys = [(track_id, target, key) for track_id, target in enumerate(targets, 1) for key in target.keyframes]
    forward = [_forward(n, target, key, within[n].of(span), {}) for n, target, key in keys]
    span, found = runner.run(forward, span, finding)
    if not span or not all(tracklet.steps for tracklet in forward):
        raise ClipError(clip.damage or f"{clip.path.name} ends before the frame to start from")
    paths: dict[int, Steps] = {track_id: {} for track_id in range(1, len(targets) + 1)}
    for tracklet in forward:
        paths[tracklet.track_id] |= tracklet.refined()
    backward = [_backward(n, target, key, within[n].of(span), paths[n]) for n, target, key in keys]
    _run_backward(runner, backward, span, paths)
    tracks = [_track(track_id, targets[track_id - 1], path, recipe) for track_id, path in paths.items()]
    for path in found.paths(list(paths.values())):
        key = next(Keyframe(frame, step.detection.box) for frame, step in path.items() if step.detection)
        tracks.append(_track(len(tracks) + 1, Target((key,)), path, recipe, Origin.FOUND))
    return tracks, rounded(found.glimpses(tracks)), span


def correct(
    clip: Clip, span: range, recipe: Recipe, track: Track, key: Keyframe, on_progress: OnProgress | None
) -> dict[int, Observation]:
    """Track both ways from one of its keyframes, each way only until the new path rejoins the old.

    Returns the observations that are new, by frame.
    """
    earlier = {frame: Step(track.at(frame)) for frame in span}
    forward = _forward(track.id, track.target, key, span, earlier)
    backward = _backward(track.id, track.target, key, span, earlier)
    runner = Runner(clip, recipe, len(forward.frames) + len(backward.frames), on_progress)
    runner.run([forward], span)
    if not forward.steps:
        raise ClipError(clip.damage or f"{clip.path.name} ends before frame {key.frame}")
    path = forward.refined()
    _run_backward(runner, [backward], span, {track.id: path})
    return {frame: rounded(step.seen) for frame, step in path.items() if step is not earlier[frame]}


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


def _track(
    track_id: int, target: Target, path: Steps, recipe: Recipe, origin: Origin = Origin.DRAWN
) -> Track:
    steps = [path.get(frame, Step(ABSENT)) for frame in range(min(path), max(path) + 1)]
    return Track(track_id, target, min(path), rounded(tuple(relabelled(steps, recipe))), origin)
