"""Whether a job request is within the limits, and how long it should take, before it joins the queue."""

from tracker.boxes import visible_box
from tracker.errors import OptionError
from tracker.methods.registry import METHODS
from tracker.output.formats import WITH_PICTURES
from tracker.styles import Style
from webapp import job_requests
from webapp.errors import LimitError
from webapp.settings import MB, Limits
from webapp.stored.projects import ClipFacts, Project
from webapp.stored.summary import Summary

# Rough costs on two cores, in seconds. A running job's own pace soon takes over from them.
DECODING, ENCODING = 4e-9, 7e-9  # a pixel
FOLLOWING = {("hybrid", "fast"): 0.003, ("hybrid", "balanced"): 0.004, ("hybrid", "best"): 0.015}
FOLLOWING |= {("semantic", "paper"): 0.015, ("structured", "paper"): 0.03}
FOLLOWING_OTHERWISE = 0.010  # one target on one frame
SEARCHING = 0.15  # a second of the clip
THOROUGHNESS = 2  # how much longer the search takes for the blur
OUTLINING, OUTLINING_AT_BEST = 0.022, 0.1  # one target on one frame
TRANSPARENCY = 2.5  # how much longer a video takes to encode with it
USUALLY_FOUND = 3  # targets
JPEG_BYTES = 0.2  # a pixel
ZIP_SHARE = 0.4  # of the storage, at most

LESS_WORK = "choose a shorter range, fewer targets, less effort or the look Boxes"


def expected_passes(project: Project, request: job_requests.JobRequest, limits: Limits) -> list[float]:
    """The seconds that each of the request's passes over the clip should take."""
    clip = project.facts()
    if isinstance(request, job_requests.Track):
        passes = _passes_to_track(project, clip, request, limits)
    elif isinstance(request, job_requests.Load):
        # Only a worker may read the file that tells its range.
        span = clip.frames[: round(len(clip.frames) * limits.clip_seconds / clip.times[-1])]
        passes = [_rendering(clip, span, Style(), limits)]
    else:
        passes = _passes_to_revise(Summary.read(project.result), clip, request, limits)
    if sum(passes) > limits.job_seconds:
        raise too_slow(sum(passes), limits)
    return passes


def _passes_to_track(
    project: Project, clip: ClipFacts, request: job_requests.Track, limits: Limits
) -> list[float]:
    span = _checked_span(clip, request, limits)
    result = Summary.read(project.result) if request.again else None
    drawn = len(request.targets) + (result.workload.drawn if result else 0)
    if request.targets and drawn > limits.targets:
        raise LimitError(f"at most {limits.targets} targets can be tracked at once; remove some")
    style = (result or request).look.style if request.kind == "track" else Style()
    searches = bool(request.auto or not drawn or (result and result.workload.finds and not request.targets))
    targets = drawn + USUALLY_FOUND * searches
    methods = list(METHODS) if request.kind == "compare" else [request.method]
    searching = _searching(clip, span, style) * searches
    passes = [_tracking(clip, span, method, request.effort, targets) + searching for method in methods]
    sightings = max(targets * len(span), result.workload.sightings if result and searches else 0)
    return [
        *passes,
        *_outlining(sightings * style.needs_masks, request.effort),
        _rendering(clip, span, style, limits),
    ]


def _passes_to_revise(result: Summary, clip: ClipFacts, request: object, limits: Limits) -> list[float]:
    span, work = range(result.start, result.stop), result.workload
    if isinstance(request, job_requests.Correct):
        for key in request.keyframes:
            _check_key(clip, span, key)
        return [_tracking(clip, span, result.method, result.effort, 1)]
    style = (request if isinstance(request, job_requests.Restyle) else result).look.style
    passes = []
    if style.hides and not work.is_thorough:
        following = _tracking(clip, span, result.method, result.effort, work.drawn + USUALLY_FOUND)
        passes.append(following + _searching(clip, span, style))
    needs_masks = request.format == "masks" if isinstance(request, job_requests.Export) else style.needs_masks
    return [
        *passes,
        *_outlining(work.without_mask * needs_masks, result.effort),
        _rendering(clip, span, style, limits),
    ]


def expected_bytes(project: Project, request: job_requests.JobRequest, limits: Limits) -> int:
    """The room that a zip of the frames needs. Other jobs are let in while there is any room at all."""
    if not isinstance(request, job_requests.Export) or request.format not in WITH_PICTURES:
        return 0
    clip, result = project.facts(), Summary.read(project.result)
    size = round(JPEG_BYTES * clip.width * clip.height * (result.stop - result.start))
    if size > ZIP_SHARE * limits.storage_mb * MB:
        raise LimitError(f"these frames would fill about {size / MB:.0f} MB; track a shorter range")
    return size


def too_slow(seconds: float, limits: Limits) -> LimitError:
    allowed = spoken(limits.job_seconds)
    return LimitError(f"this would take about {spoken(seconds)}, and a job may take {allowed}; {LESS_WORK}")


def check_span(clip: ClipFacts, span: range, limits: Limits) -> None:
    # Times are rounded, and 120 s at 29.97 frames a second is no whole number of frames.
    if clip.seconds(span[:-1] or span) > limits.clip_seconds:
        most = spoken(limits.clip_seconds)
        raise LimitError(f"at most {most} can be tracked at once; choose a range of the clip")


def spoken(seconds: float) -> str:
    return f"{round(seconds / 60, 1):g} minutes" if seconds > 90 else f"{seconds:.0f} seconds"


def _checked_span(clip: ClipFacts, request: job_requests.Track, limits: Limits) -> range:
    span = clip.frames[request.start : request.stop]
    if not span:
        raise OptionError(f"that range holds no frames; the clip's are 0 to {clip.frames[-1]}")
    check_span(clip, span, limits)
    for target in request.targets:
        for key in target.keyframes:
            _check_key(clip, span, key)
    return span


def _check_key(clip: ClipFacts, span: range, key: job_requests.Key) -> None:
    visible_box(key.box, clip.width, clip.height)
    if key.frame not in span:
        raise OptionError(
            f"a box is on frame {key.frame}, outside the range of frames {span.start} to {span[-1]}; "
            "widen the range, or draw the box inside it"
        )


def _tracking(clip: ClipFacts, span: range, method: str, effort: str, targets: int) -> float:
    following = FOLLOWING.get((method, effort), FOLLOWING_OTHERWISE)
    return len(span) * (DECODING * clip.width * clip.height + following * targets)


def _searching(clip: ClipFacts, span: range, style: Style) -> float:
    return SEARCHING * clip.seconds(span) * (THOROUGHNESS if style.hides else 1)


def _outlining(sightings: int, effort: str) -> list[float]:
    """No pass at all, if there is no mask to make."""
    return [sightings * (OUTLINING_AT_BEST if effort == "best" else OUTLINING)] if sightings else []


def _rendering(clip: ClipFacts, span: range, style: Style, limits: Limits) -> float:
    pixels, encoding = clip.width * clip.height, ENCODING * (TRANSPARENCY if style.is_transparent else 1)
    return len(span) * (DECODING * pixels + encoding * min(pixels, limits.result_lines**2 * 16 / 9))
