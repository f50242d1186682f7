"""`followspot track`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import tracker
from tracker.commands import options
from tracker.methods.registry import DEFAULT_CLASSES, DEFAULT_EFFORT, DEFAULT_METHOD, METHODS
from tracker.styles import Style


def track(
    clip: options.Clip,
    boxes: options.Boxes = None,
    auto: Annotated[
        str | None, Option(metavar="detect|motion", help="Find targets. With no --box, it detects.")
    ] = None,
    detector: Annotated[
        Path | None, Option(metavar="MODEL.onnx", help="Detect with a YOLO model that Ultralytics exported.")
    ] = None,
    detections: Annotated[
        Path | None, Option(metavar="FILE", help="Track stored detections, in MOT's format.", readable=False)
    ] = None,
    most_targets: Annotated[int | None, Option(metavar="N", help="The most to follow at a time.")] = None,
    method: Annotated[str, Option(metavar="|".join(METHODS))] = DEFAULT_METHOD,
    classes: options.Classes = DEFAULT_CLASSES,
    effort: options.Effort = DEFAULT_EFFORT,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one of the method's settings.")
    ] = None,
    start: options.Start = 0,
    stop: options.Stop = None,
    video: options.Video = None,
    data: options.Data = None,
    look: options.Look = None,
    focus: options.Focus = None,
    captions: options.Captions = None,
    labels: options.Labels = None,
    aspect: options.Aspect = None,
    background: options.Background = None,
    cover: options.Cover = None,
    part: options.Part = None,
    hide: options.Hide = None,
    clear: options.Clear = None,
) -> None:
    """Follow and name things in a clip.

    With --data and no -o, no video is rendered. With neither, the video goes beside the clip.
    """
    from tracker.commands.outputs import Outputs, progress_bar

    style = Style().changed(
        look=look, focus=focus, captions=captions, labels=labels, aspect=aspect, background=background,
        cover=cover, part=part, hide=options.ids(hide), clear=options.ids(clear),
    )  # fmt: skip
    outputs = Outputs.plan(clip, video, data or [], style, *filter(None, [detections]))
    with progress_bar() as on_progress:
        result = tracker.track(
            clip,
            targets=options.targets(boxes, start),
            auto=auto,
            detector=detector,
            detections=detections,
            most_targets=most_targets,
            method=method,
            classes=classes,
            effort=effort,
            settings=dict(options.assignment(text, "KEY=VALUE") for text in settings or ()),
            start=start,
            stop=stop,
            look=look,
            on_progress=on_progress,
        )
        outputs.write(result, on_progress)
    outputs.report(result.record)
