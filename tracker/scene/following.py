"""From targets, drawn or found, to tracks."""

from collections.abc import Sequence
from dataclasses import replace

from tracker.errors import ClipError
from tracker.methods.hindsight import relabel
from tracker.methods.loop import Step
from tracker.methods.recipe import Recipe
from tracker.results import ABSENT, Keyframe, OnProgress, State, Target, Track
from tracker.scene.arrivals import Arrivals
from tracker.scene.legs import Leg, Steps
from tracker.scene.passes import Runner
from tracker.video.clip import Clip


def follow(
    clip: Clip,
    span: range,
    recipe: Recipe,
    targets: Sequence[Target],
    arrivals: Arrivals | None,
    on_progress: OnProgress | None,
) -> tuple[list[Track], range]:
    """The tracks, and as much of `span` as could be read. Each target's keyframes are in order."""
    firsts = [target.keyframes[0].frame for target in targets]
    overlap = max(firsts) - min(firsts) if firsts else 0
    runner = Runner(clip, recipe, len(span) + overlap, on_progress)
    forward = [
        Leg(track_id, key.box, range(key.frame, _frame_after(target, key, span)))
        for track_id, target in enumerate(targets, 1)
        for key in target.keyframes
    ]
    span = runner.run(forward, span, arrivals)
    if not span or not all(leg.steps for leg in forward):
        raise ClipError(clip.damage or f"{clip.path.name} ends before the frame to start from")
    paths: dict[int, Steps] = {track_id: {} for track_id in range(1, len(targets) + 1)}
    for leg in forward:
        paths[leg.track_id] |= leg.refined(recipe)
    backward = [
        _backward_leg(track_id, target, key, span, paths[track_id])
        for track_id, target in enumerate(targets, 1)
        for key in target.keyframes
    ]
    named = dict(enumerate(targets, 1))
    for leg, entrance in arrivals.kept() if arrivals else ():
        named[leg.track_id] = Target((Keyframe(leg.frames[0], leg.box),))
        paths[leg.track_id] = leg.refined(recipe)
        backward.append(entrance)
    _run_backward(runner, backward, span, paths)
    return [
        _track(number, named[track_id], path, recipe, drawn=track_id <= len(targets))
        for number, (track_id, path) in enumerate(paths.items(), 1)
    ], span


def correct(
    clip: Clip, span: range, recipe: Recipe, track: Track, key: Keyframe, on_progress: OnProgress | None
) -> Track:
    """Track both ways from one more keyframe, each way only until the new path rejoins the old."""
    others = [other for other in track.target.keyframes if other.frame != key.frame]
    target = replace(track.target, keyframes=tuple(sorted([*others, key], key=lambda one: one.frame)))
    path = {frame: Step(track.at(frame)) for frame in span}
    forward = Leg(track.id, key.box, range(key.frame, _frame_after(target, key, span)), dict(path))
    backward = _backward_leg(track.id, target, key, span, dict(path))
    runner = Runner(clip, recipe, len(forward.frames) + len(backward.frames), on_progress)
    runner.run([forward], span)
    path |= forward.refined(recipe)
    _run_backward(runner, [backward], span, {track.id: path})
    observations = [step.seen for step in path.values()]
    if not recipe.class_set.morphing:  # it is the same thing as before, and the user may have named it
        labels = (track.at(min(max(frame, track.start), track.frames[-1])) for frame in span)
        observations = [
            replace(seen, label=old.label, label_confidence=old.label_confidence)
            for seen, old in zip(observations, labels, strict=True)
        ]
    return Track(track.id, target, span.start, tuple(observations))


def _frame_after(target: Target, key: Keyframe, span: range) -> int:
    return min((other.frame for other in target.keyframes if other.frame > key.frame), default=span.stop)


def _backward_leg(track_id: int, target: Target, key: Keyframe, span: range, earlier: Steps) -> Leg:
    before = max(
        (other.frame for other in target.keyframes if other.frame < key.frame), default=span.start - 1
    )
    # The leg that came forward from the keyframe before stopped just short of this one.
    older = {frame: step for frame, step in earlier.items() if frame < key.frame}
    return Leg(track_id, key.box, range(key.frame, before, -1), older)


def _run_backward(runner: Runner, legs: Sequence[Leg], span: range, paths: dict[int, Steps]) -> None:
    legs = [leg for leg in legs if len(leg.frames) > 1]
    runner.run(legs, span[::-1])
    for leg in legs:
        steps = leg.refined(runner.recipe)
        if leg.earlier and not leg.rejoined and leg.frames[-1] > span.start:
            # The two paths never met, so each is believed on the half nearer its own keyframe.
            steps = dict(list(steps.items())[: (len(steps) + 1) // 2])
        paths[leg.track_id] |= steps


def _track(track_id: int, target: Target, path: Steps, recipe: Recipe, *, drawn: bool) -> Track:
    """A track that was found lasts only from its first sighting to its last."""
    frames = [frame for frame, step in path.items() if drawn or step.seen.state is State.TRACKED]
    steps = [path.get(frame, Step(ABSENT)) for frame in range(min(frames), max(frames) + 1)]
    return Track(track_id, target, min(frames), tuple(relabel(steps, recipe)))
