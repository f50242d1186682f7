"""`followspot track` and `followspot compare`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

import tracker
from tracker.commands import options
from tracker.methods.registry import DEFAULT_EFFORT, DEFAULT_METHOD, METHODS

if TYPE_CHECKING:
    from tracker.results import Target

Start = Annotated[int, Option(metavar="FRAME", help="The first frame to track; frames count from 0.")]
Stop = Annotated[int | None, Option(metavar="FRAME", help="The frame to stop before.")]


def track(
    clip: options.Clip,
    boxes: options.Boxes = None,
    auto: Annotated[
        str | None, Option(metavar="detect|motion", help="Find targets. With no --box, it detects.")
    ] = None,
    method: Annotated[str, Option(metavar="|".join(METHODS))] = DEFAULT_METHOD,
    classes: options.Classes = "voc",
    effort: options.Effort = DEFAULT_EFFORT,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one of the method's settings.")
    ] = None,
    start: Start = 0,
    stop: Stop = None,
    video: options.Video = None,
    data: options.Data = None,
    look: options.Look = "boxes",
    focus: options.Focus = None,
    captions: options.Captions = True,
) -> None:
    """Follow and name things in a clip.

    With --data and no -o, no video is rendered. With neither, the video goes beside the clip.
    """
    from tracker.commands.outputs import Outputs, progress_bar
    from tracker.output.looks import Style

    outputs = Outputs.plan(clip, video, data or [], Style(look, focus, captions))
    with progress_bar() as on_progress:
        result = tracker.track(
            clip,
            targets=_targets(boxes, start),
            auto=auto,
            method=method,
            classes=classes,
            effort=effort,
            settings=dict(options.assignment(text, "KEY=VALUE") for text in settings or ()),
            start=start,
            stop=stop,
            on_progress=on_progress,
        )
        outputs.write(result, on_progress)
    outputs.report(result.record)


def compare(
    clip: options.Clip,
    boxes: options.Boxes = None,
    methods: Annotated[list[str] | None, Option("--method", help="Repeat it; the default is all.")] = None,
    classes: options.Classes = "voc",
    effort: options.Effort = DEFAULT_EFFORT,
    start: Start = 0,
    stop: Stop = None,
    video: options.Video = None,
) -> None:
    """Track a clip with several methods, side by side in one video."""
    from tracker.commands.outputs import beside, progress_bar
    from tracker.files import check_writable
    from tracker.output.rendering import check_video_name

    video = video or beside(clip, "compared")
    check_video_name(check_writable(video, clip))
    with progress_bar() as on_progress:
        comparison = tracker.compare(
            clip,
            methods=methods or list(METHODS),
            targets=_targets(boxes, start),
            classes=classes,
            effort=effort,
            start=start,
            stop=stop,
            on_progress=on_progress,
        )
        comparison.render(video, on_progress=on_progress)
    for method, speed in comparison.speeds.items():
        print(f"{method}: {speed:.0f} frames a second")
    print(f"wrote {video}")


def _targets(boxes: list[str] | None, start: int) -> "list[Target]":
    placed = (options.box_and_frame(text, start) for text in boxes or ())
    return [tracker.Target((tracker.Keyframe(frame, box),)) for box, frame in placed]
