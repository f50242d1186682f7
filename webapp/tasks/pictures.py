"""The small JPEGs that the page shows."""

import cv2

from tracker.boxes import Box
from tracker.features.crops import crop
from tracker.output.palette import WHITE, colour_of
from tracker.results import Image
from tracker.video.reading import open_clip
from webapp.examples import Example

POSTER_WIDTH = 560


def poster(example: Example) -> bytes:
    """The picture on an example's card, with the clicks, boxes and lines that it starts from."""
    frame, view = example.poster.frame, Box(*example.poster.box)
    scale = POSTER_WIDTH / view.w
    image = crop(open_clip(example.path).image(frame), view, (POSTER_WIDTH, round(view.h * scale)))

    def placed(x: float, y: float) -> tuple[int, int]:
        return round((x - view.x) * scale), round((y - view.y) * scale)

    for line in example.request.gauges.lines:
        cv2.line(image, placed(*line.start), placed(*line.end), WHITE, 4, cv2.LINE_AA)
    for track_id, target in enumerate(example.request.targets, 1):
        colour = colour_of(track_id)[::-1]
        for key in (key for key in target.keyframes if key.frame == frame):
            for click in key.clicks:
                cv2.circle(image, placed(click.x, click.y), 9, colour, cv2.FILLED, cv2.LINE_AA)
                cv2.circle(image, placed(click.x, click.y), 20, colour, 3, cv2.LINE_AA)
            if not key.clicks:
                left, top, right, bottom = Box(*key.box).corners
                cv2.rectangle(image, placed(left, top), placed(right, bottom), colour, 3)
    return jpeg(image)


def fitted(width: int, height: int, side: int) -> tuple[int, int]:
    scale = min(1, side / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))


def shrunk(image: Image, side: int) -> Image:
    return cv2.resize(image, fitted(image.shape[1], image.shape[0], side)).astype(image.dtype, copy=False)


def jpeg(image: Image) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
