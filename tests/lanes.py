"""A small clip of three things, each gliding along a lane of its own. A detector sees the first two."""

import numpy as np

import tracker
from tests.clips import street, thing, write_clip
from tracker import Box

FRAMES = 24
TOP, MIDDLE, BOTTOM = LANES = range(3)


def box_of(lane, frame):
    return Box(20 + 30 * lane + 2 * frame, 6 + 44 * lane, 30, 32)


def lane_of(track):
    (lane,) = {int(seen.box.centre[1] // 44) for seen in track.observations if seen.box}
    return lane


def write_lanes(folder):
    sprite, images = thing(30, 32), [street()[:136, :176].copy() for _ in range(FRAMES)]
    for frame, image in enumerate(images):
        for lane in LANES:
            x, y, w, h = box_of(lane, frame)
            image[y : y + h, x : x + w] = np.roll(sprite, lane, axis=2)
    return write_clip(folder / "lanes.mp4", images)


def write_detections(path, lanes=(TOP, MIDDLE)):
    boxes = ((frame, box_of(lane, frame)) for frame in range(FRAMES) for lane in lanes)
    path.write_text("".join(f"{frame + 1},-1,{box.moved(1, 1)},0.9\n" for frame, box in boxes))
    return path


def found_in(folder):
    """Targets 1 and 2 are in the top lane and the middle one."""
    detections = write_detections(folder / "det.txt")
    return tracker.track(write_lanes(folder), detections=detections, classes="none", effort="fast")
