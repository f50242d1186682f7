"""What a user would run instead. It is run as a script by a Python that has opencv-contrib and PyAV.

peer.py time CLIP BOX FRAMES      CSRT on one thread: prints its boxes and seconds, decoding left out
peer.py job CLIP BOX OUT OPTIONS  read with OpenCV, track with CSRT, draw, and encode
peer.py copy CLIP OUT OPTIONS     merely re-encode the clip and copy its sound
"""

import json
import sys
import time
from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import Any

import av


def csrt(clip: str, first_box: str) -> Iterator[tuple[Any, tuple[int, ...], float]]:
    import cv2

    capture, follower = cv2.VideoCapture(clip), None
    box = tuple(round(float(value)) for value in first_box.split(","))
    while (image := capture.read()[1]) is not None:
        began = time.perf_counter()
        if follower is None:
            follower = cv2.TrackerCSRT.create()  # type: ignore[attr-defined]
            follower.init(image, box)
        else:
            found, moved = follower.update(image)
            box = moved if found else box
        yield image, box, time.perf_counter() - began


def time_csrt(clip: str, box: str, frames: str) -> None:
    import cv2

    cv2.setNumThreads(1)
    steps = [(seen, seconds) for _, seen, seconds in islice(csrt(clip, box), int(frames))]
    print(json.dumps({"boxes": [seen for seen, _ in steps], "seconds": sum(seconds for _, seconds in steps)}))


def x264(output: Any, rate: Fraction | None, width: int, height: int, options: str) -> Any:
    stream = output.add_stream("libx264", rate, json.loads(options), width=width, height=height)
    stream.thread_type = "FRAME"
    return stream


def job(clip: str, box: str, out: str, options: str) -> None:
    import cv2

    with av.open(clip) as source, av.open(out, "w") as output:
        video = source.streams.video[0]
        stream = x264(output, video.average_rate, video.width, video.height, options)
        for image, seen, _ in csrt(clip, box):
            cv2.rectangle(image, seen, (0, 200, 255), 3)
            output.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
        output.mux(stream.encode(None))


def copy(clip: str, out: str, options: str) -> None:
    with av.open(clip) as source, av.open(out, "w") as output:
        video = source.streams.video[0]
        video.thread_type = "AUTO"
        stream = x264(output, video.average_rate, video.width, video.height, options)
        sound = output.add_stream_from_template(source.streams.audio[0])
        for packet in source.demux():
            if packet.stream is video:
                for frame in packet.decode():
                    frame.pict_type = 0  # type: ignore[union-attr]  # the encoder chooses, as it does for ours
                    output.mux(stream.encode(frame))
            elif packet.size:
                packet.stream = sound
                output.mux(packet)
        output.mux(stream.encode(None))


if __name__ == "__main__":
    commands: dict[str, Any] = {"time": time_csrt, "job": job, "copy": copy}
    commands[sys.argv[1]](*sys.argv[2:])
