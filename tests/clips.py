"""The shipped clips, what is known to be in them, and a writer for clips that tests compose."""

import av

from tracker.boxes import Box
from tracker.files import ASSETS

EXAMPLES = ASSETS / "examples"
PEDESTRIANS, BOTTLE = EXAMPLES / "pedestrians.mp4", EXAMPLES / "bottle.mp4"
WALKER = Box(252, 218, 34, 90)  # on frame 0 of PEDESTRIANS
FLASK = Box(306, 124, 108, 268)  # on frame 0 of BOTTLE


def write_clip(path, images, rate=25, crf=14):
    """BGR arrays as H.264, by default nearly lossless."""
    with av.open(str(path), "w") as output:
        stream = output.add_stream("libx264", rate, {"preset": "superfast", "crf": str(crf)})
        for number, image in enumerate(images):
            if not number:
                stream.height, stream.width = image.shape[:2]
            output.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
        output.mux(stream.encode(None))
    return path
