"""`followspot track`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import tracker
from tracker.commands import options
from tracker.errors import OptionError
from tracker.methods.registry import DEFAULT_CLASSES, DEFAULT_EFFORT, DEFAULT_METHOD, METHODS
from tracker.styles import Style


def track(
    clips: Annotated[
        list[Path],
        Argument(
            metavar="CLIP...",
            help="A video, a picture or a folder of numbered pictures; with --out-dir, many or a folder.",
            readable=False,
        ),
    ],
    boxes: options.Boxes = None,
    points: options.Points = None,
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
    masks: options.Masks = False,
    every: options.Every = 1,
    out_dir: Annotated[
        Path | None, Option(metavar="DIR", help="Track a batch, on all cores, and write its files here.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run the batch on a Dask cluster.")
    ] = None,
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
    from tracker.commands.batch import run_batch
    from tracker.commands.outputs import Outputs, progress_bar

    choices: dict[str, Any] = {
        "focus": focus,
        "captions": captions,
        "labels": labels,
        "aspect": aspect,
        "background": background,
        "cover": cover,
        "part": part,
        "hide": options.ids(hide),
        "clear": options.ids(clear),
    }
    style = Style().changed(look=look, **choices)
    tracking: dict[str, Any] = {
        "targets": options.targets(boxes, start),
        "auto": auto,
        "detector": detector,
        "detections": detections,
        "most_targets": most_targets,
        "method": method,
        "classes": classes,
        "effort": effort,
        "start": start,
        "stop": stop,
        "settings": dict(options.assignment(text, "KEY=VALUE") for text in settings or ()),
        "look": look,
    }
    if out_dir:
        if video or data:
            raise OptionError(
                "a batch names its own files; leave out -o and --data, and give --look for videos"
            )
        if points or masks:
            raise OptionError("--point and --masks are for one clip at a time")
        run_batch(clips, out_dir, scheduler, tracking | choices)
        return
    if len(clips) > 1 or scheduler:
        raise OptionError("a batch needs --out-dir DIR")
    outputs = Outputs.plan(clips[0], video, data or [], style, *filter(None, [detections]))
    outputs = replace(outputs, masks=masks, every=every)
    tracking["targets"] += options.selections(clips[0], points, start)
    with progress_bar() as on_progress:
        result = tracker.track(clips[0], **tracking, on_progress=on_progress)
        result = outputs.write(result, on_progress)
    outputs.report(result.record)
