"""One pass over a clip, which gives a mask to every observation that has none."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from tracker.analysis.frames import by_frame
from tracker.boxes import Box
from tracker.masks import Mask
from tracker.results import Image, OnProgress, Progress, Record
from tracker.segmentation.outliner import Effort, Outliner
from tracker.segmentation.overlaps import apart
from tracker.segmentation.soft import SoftMask
from tracker.segmentation.tightening import with_masks
from tracker.video.clip import Clip
from tracker.video.frame import Frame
from tracker.video.reading import read_ahead

EFFORTS = {"fast": Effort(256, 0.25, 0.5), "balanced": Effort(256, 0.17, 0.8), "best": Effort(384, 0.0, 1.0)}
LONGEST_STRIDE = 8  # frames, which are held in memory


def segmented(record: Record, clip: Clip, on_progress: OnProgress | None) -> Record:
    effort = EFFORTS.get(record.effort, EFFORTS["balanced"])
    stride = min(max(1, round(effort.seconds * clip.rate)), LONGEST_STRIDE)
    alive, whole = by_frame(record), Box(0, 0, record.width, record.height)
    masks: dict[int, dict[int, Mask]] = defaultdict(dict)
    outliners = [Outliner(track, clip, effort) for track in record.tracks]
    for frame, made in _outlined(outliners, clip, stride, on_progress):
        soft = {track.id: SoftMask.of(seen.mask) for track, seen in alive[frame] if seen.mask}
        soft |= {track_id: mask.in_pixels(whole) for track_id, mask in made.items()}
        for track_id, mask in zip(soft, apart(list(soft.values())), strict=True):
            masks[track_id][frame] = mask
    return replace(record, tracks=tuple(with_masks(track, masks[track.id]) for track in record.tracks))


def _outlined(
    outliners: list[Outliner], clip: Clip, stride: int, on_progress: OnProgress | None
) -> Iterator[tuple[int, dict[int, SoftMask]]]:
    """Each frame's new masks, by track id. An outliner, with its memories, is let go when its track ends."""
    wanted = sorted({frame for outliner in outliners for frame in outliner.wanted})
    span = range(wanted[0], wanted[-1] + 1) if wanted else range(0)
    for images in _stretches(clip, span, stride) if span else ():
        made: dict[int, dict[int, SoftMask]] = defaultdict(dict)
        for outliner in outliners:
            for frame, mask in outliner.outline(images).items():
                made[frame][outliner.track.id] = mask
        yield from made.items()
        outliners[:] = [outliner for outliner in outliners if outliner.track.frames[-1] > max(images)]
        if on_progress:
            on_progress(Progress("outlining", max(images) - span.start + 1, len(span)))


def _stretches(clip: Clip, span: range, stride: int) -> Iterator[dict[int, Image]]:
    """Frames by number, `stride` at a time. Each lot begins with the last frame of the one before."""
    images: dict[int, Image] = {}
    with closing(read_ahead(clip.again(span), Frame.bgr)) as frames:
        for frame, image in frames:
            images[frame.number] = image
            if (frame.number - span.start) % stride == 0 or frame.number == span[-1]:
                yield images
                images = {frame.number: image}
