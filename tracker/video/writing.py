"""Writing pictures as a video with the source's sound and times, or as a GIF."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import cast

import av

from tracker.cores import available_cores
from tracker.video.clip import Clip
from tracker.video.container import open_container
from tracker.video.file import VideoFile
from tracker.video.frame import LIMITED_RANGE, Planes, samples_of
from tracker.video.sound import Sound

X264_OPTIONS = {"preset": "veryfast", "crf": "21", "rc-lookahead": "4"}  # each frame of look-ahead is memory
VP9_OPTIONS = {"deadline": "realtime", "cpu-used": "7", "row-mt": "1", "crf": "24", "b": "0"}
TICK = Fraction(1, 90_000)
GIF_TICK = Fraction(1, 100)
FRAMES_PER_PALETTE = 40


@dataclass(frozen=True)
class Encoding:
    container: str
    codec: str
    options: Mapping[str, str]
    pixels: str = "yuv420p"
    sound: str = "aac"


H264 = Encoding("mp4", "libx264", X264_OPTIONS)
VP9 = Encoding("webm", "libvpx-vp9", VP9_OPTIONS, sound="libopus")
VP9_WITH_ALPHA = replace(VP9, pixels="yuva420p")
PRORES_WITH_ALPHA = Encoding("mov", "prores", {"profile": "4"}, "yuva444p10le")  # ProRes 4444


def write_video(
    path: Path, pictures: Iterable[tuple[int, Planes]], clip: Clip, span: range, encoding: Encoding
) -> None:
    """Each picture comes with the number of the clip's frame whose time it takes."""
    begin, end = clip.times[span.start], clip.end_of(span[-1])
    flags = {} if encoding.container == "webm" else {"movflags": "+faststart"}
    with ExitStack() as stack:
        output = stack.enter_context(av.open(f"file:{path}", "w", encoding.container, flags))
        rate = Fraction(clip.rate).limit_denominator(1001)
        stream = cast(av.VideoStream, output.add_stream(encoding.codec, rate, dict(encoding.options)))
        sound = None
        if isinstance(clip, VideoFile) and clip.soundtrack:
            source = stack.enter_context(open_container(clip.path))
            heard = clip.first_time + begin, clip.first_time + end
            sound = Sound(source, clip.soundtrack, output, encoding.sound, *heard)
        durations: dict[int | None, int] = {}

        def mux(encoded: list[av.Packet]) -> None:
            for packet in encoded:
                packet.duration = durations.pop(packet.pts)
                output.mux(packet)

        for number, planes in pictures:
            if not stream.codec_context.is_open:
                _configure(stream, planes, encoding.pixels)
            frame = _video_frame(planes, clip.times[number] - begin, TICK)
            durations[frame.pts] = max(1, round((clip.end_of(number) - clip.times[number]) / TICK))
            mux(stream.encode(frame))
            if sound:
                sound.write_until(clip.times[number] - begin)
        mux(stream.encode(None))
        if sound:
            sound.write_until(float("inf"))


def write_gif(path: Path, pictures: Iterable[tuple[int, Planes]], clip: Clip, span: range) -> None:
    begin, end = clip.times[span.start], clip.end_of(span[-1])
    frames = (_video_frame(planes, clip.times[number] - begin, GIF_TICK) for number, planes in pictures)
    with av.open(f"file:{path}", "w", "gif") as output:
        stream = output.add_stream("gif", pix_fmt="pal8", time_base=GIF_TICK)
        for frame in _with_palettes(frames):
            if not stream.codec_context.is_open:
                stream.width, stream.height = frame.width, frame.height
            for packet in stream.encode(frame):
                # Only the last frame's duration is used; the others last until the next.
                packet.duration = max(1, round((end - begin) / GIF_TICK) - (packet.pts or 0))
                output.mux(packet)
        output.mux(stream.encode(None))


def _configure(stream: av.VideoStream, planes: Planes, pixels: str) -> None:
    codec = stream.codec_context
    codec.height, codec.width = planes.y.shape
    codec.pix_fmt, codec.time_base, codec.color_range = pixels, TICK, LIMITED_RANGE
    codec.colorspace, codec.color_primaries, codec.color_trc = planes.colours
    codec.thread_type, codec.thread_count = "FRAME", available_cores() * 3 // 2


def _video_frame(planes: Planes, seconds: float, tick: Fraction) -> av.VideoFrame:
    (height, width), alpha = planes.y.shape, () if planes.alpha is None else (planes.alpha,)
    frame = av.VideoFrame(width, height, "yuva420p" if alpha else "yuv420p")
    for plane, samples in zip(frame.planes, (planes.y, planes.u, planes.v, *alpha), strict=True):
        samples_of(plane)[:] = samples
    frame.pts, frame.time_base, frame.colorspace = round(seconds / tick), tick, planes.colours[0]
    return frame


def _with_palettes(frames: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """A palette for each stretch of frames, since one for the whole clip would hold them all in memory."""
    while stretch := list(islice(frames, FRAMES_PER_PALETTE)):
        graph = _palette_graph(stretch[0])
        for frame in [*stretch, None]:
            graph.push(frame)
        yield from (cast(av.VideoFrame, graph.pull()) for _ in stretch)


def _palette_graph(like: av.VideoFrame) -> av.filter.Graph:
    graph = av.filter.Graph()
    source = graph.add_buffer(
        width=like.width, height=like.height, format=like.format, time_base=like.time_base
    )
    split, make = graph.add("split"), graph.add("palettegen", "max_colors=160")
    use = graph.add("paletteuse", "dither=bayer:bayer_scale=4")
    source.link_to(split)
    split.link_to(use, 0, 0)
    split.link_to(make, 1, 0)
    make.link_to(use, 0, 1)
    use.link_to(graph.add("buffersink"))
    graph.configure()
    return graph
