"""Changes to one track that keep the user's word on it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tracker.results import ABSENT, Keyframe, Label, Observation, Origin, Stretch, Target, Track

Path = Mapping[int, Observation]  # by frame


def named(track: Track, name: str) -> Track:
    return replace(track, target=replace(track.target, name=name))


def labelled(track: Track, label: Label) -> Track:
    others = (other for other in track.labels if other.frames != label.frames)
    return with_path(replace(track, labels=(*others, label)), dict(track))


def own_label(track: Track, frame: int) -> str | None:
    return next((label.text for label in reversed(track.labels) if frame in label.frames), None)


def with_path(track: Track, path: Path) -> Track:
    """With these observations, under the user's labels. It is lost on any frames between them."""
    gaps = {frame: ABSENT for frame in range(min(path), max(path)) if frame not in path}
    whole = sorted({**path, **labelled_like(gaps, path)}.items())
    observations = (
        replace(seen, label=text, label_confidence=1.0) if (text := own_label(track, frame)) else seen
        for frame, seen in whole
    )
    return replace(track, start=min(path), observations=tuple(observations))


def labelled_like(path: Path, model: Path) -> dict[int, Observation]:
    """Each observation with the label of the one in `model` that is nearest in time."""
    frames = sorted(model)
    nearest = np.interp(list(path), frames, range(len(frames))).round().astype(int)
    likes = (model[frames[place]] for place in nearest)
    return {
        frame: replace(seen, label=like.label, label_confidence=like.label_confidence)
        for (frame, seen), like in zip(path.items(), likes, strict=True)
    }


def with_keyframes(track: Track, keyframes: Mapping[int, Keyframe]) -> Track:
    """With these as the user's, by frame. A track that was found is the user's own from now on."""
    is_drawn = track.origin is Origin.DRAWN and keyframes
    target = Target(tuple(keyframes[frame] for frame in sorted(keyframes)), track.target.name)
    return replace(track, target=target, origin=Origin.DRAWN if is_drawn else Origin.EDITED)


def part(track: Track, stretch: Stretch) -> Track:
    """The track on those frames alone, which must hold some of it. It stays within them on a rerun."""
    stops = [stop for stop in (stretch.stop, track.bounds.stop) if stop is not None]
    bounds = Stretch(max(stretch.start, track.bounds.start), min(stops, default=None))
    track = with_keyframes(track, {key.frame: key for key in track.drawn if key.frame in bounds})
    return with_path(replace(track, bounds=bounds), {n: track.at(n) for n in stretch.of(track.frames)})


def hull(*stretches: Stretch) -> Stretch:
    stops = [stretch.stop for stretch in stretches if stretch.stop is not None]
    return Stretch(min(x.start for x in stretches), max(stops) if len(stops) == len(stretches) else None)
