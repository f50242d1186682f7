"""Tracking again from a box that the user has redrawn."""

from dataclasses import replace

from tracker.editing.tracks import hull, labelled_like, with_keyframes, with_path
from tracker.methods.recipe import Recipe
from tracker.refinement.following import correct
from tracker.results import Keyframe, OnProgress, Stretch, Track
from tracker.video.clip import Clip


def redrawn(
    track: Track, key: Keyframe, clip: Clip, span: range, recipe: Recipe, on_progress: OnProgress | None
) -> Track:
    """A keyframe beyond a trim or a split moves that end out to it."""
    track = with_keyframes(track, {one.frame: one for one in (*track.drawn, key)})
    track = replace(track, bounds=hull(track.bounds, Stretch(key.frame, key.frame + 1)))
    old, new = dict(track), correct(clip, track.bounds.of(span), recipe, track, key, on_progress)
    new = {frame: seen for frame, seen in new.items() if seen.box or frame in old}
    # Unless it can change its class, it is the same thing as before.
    return with_path(track, old | (new if recipe.class_set.changing else labelled_like(new, old)))
