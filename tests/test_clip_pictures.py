"""Pictures come out as a player shows them."""

import struct
from fractions import Fraction

import cv2
import numpy as np
import PIL.Image
import pytest

from tests.clips import street
from tests.odd_clips import Odd, joined, played, rendered
from tracker import ClipError, open_clip
from tracker.video.pictures import picture_paths, read_picture

FEW = (0, 1, 2)


def assert_shows(path, expected, number=0, within=4):
    """Both the frame that is tracked and the one that is rendered."""
    for clip in (open_clip(path), rendered(path)):
        image = clip.image(number)
        assert image.shape == expected.shape
        assert np.abs(cv2.blur(np.float32(image) - expected, (5, 5))).mean() < within


@pytest.mark.parametrize(
    "matrix",
    [(a, 0, 0, d) for a in (1, -1) for d in (1, -1)]
    + [(0, b, c, 0) for b in (1, -1) for c in (1, -1)]
    + [(0.94, 0.34, -0.34, 0.94), (-0.94, 0.34, 0.34, 0.94), (0.34, 0.94, -0.94, 0.34)],
    ids=str,
)
def test_the_whole_display_matrix_is_applied(matrix, tmp_path):
    path = Odd("selfie.mp4", matrix=matrix, kept=FEW).write(tmp_path)
    linear = np.reshape(matrix, (2, 2)).T
    size = (320, 240) if abs(matrix[0]) > 0.5 else (240, 320)
    shift = (np.subtract(size, 1) - linear @ (319, 239)) / 2
    assert_shows(path, cv2.warpAffine(played(path)[0], np.column_stack([linear, shift]), size))


def test_an_mp4s_clean_aperture_is_cut_out_before_the_picture_is_turned(tmp_path):
    path = Odd("cropped.mp4", kept=FEW, matrix=(0, 1, -1, 0)).write(tmp_path)
    stored, content = played(path)[0], bytearray(path.read_bytes())
    box = struct.pack(">I4s4IiIiI", 40, b"clap", 280, 1, 200, 1, -10, 1, 8, 1)
    moov = content.rindex(b"moov")
    for parent in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1"):
        at = content.index(parent, moov) - 4
        struct.pack_into(">I", content, at, int.from_bytes(content[at : at + 4]) + len(box))
    at = content.index(b"avcC", moov) - 4
    path.write_bytes(content[:at] + box + content[at:])
    assert_shows(path, np.rot90(stored[28:228, 10:290], -1))


def test_matroskas_pixel_crop_is_cut_out(tmp_path):
    path = Odd("cropped.mkv", kept=FEW).write(tmp_path)
    stored, content = played(path)[0], path.read_bytes()
    # The left and bottom crops, and padding, take the place of the element that names the colours.
    at = content.index(b"\x55\xb0")
    length = 3 + content[at + 2] - 0x80
    crops = b"\x54\xcc\x81\x20" + b"\x54\xaa\x81\x28" + bytes([0xEC, 0x80 + length - 10])
    path.write_bytes(content[:at] + crops.ljust(length, b"\0") + content[at + length :])
    assert_shows(path, stored[:200, 32:])


@pytest.mark.parametrize(
    ("size", "pixel_aspect", "shown"),
    [((240, 320), 1, (180, 240)), ((320, 240), Fraction(4, 3), (320, 180)), ((160, 240), 2, (320, 240))],
)
def test_a_picture_that_changes_shape_is_fitted_and_not_stretched(size, pixel_aspect, shown, tmp_path):
    second = Odd("second.ts", kept=range(12, 24), size=size, pixel_aspect=Fraction(pixel_aspect))
    path = joined(tmp_path, Odd("first.ts", kept=range(12)), second)
    images, across, down = played(path), (320 - shown[0]) // 2, (240 - shown[1]) // 2
    fitted = cv2.resize(images[12], shown, interpolation=cv2.INTER_AREA)
    assert_shows(path, images[11], 11)
    assert_shows(path, np.pad(fitted, [(down, down), (across, across), (0, 0)]), 12)


@pytest.mark.parametrize(("size", "matrix"), [((1280, 720), 1), ((720, 1280), 1), ((720, 576), 5)])
def test_untagged_hd_is_bt709_and_untagged_sd_is_bt601(size, matrix, tmp_path):
    def written(name, tagged):
        return Odd(name, size=size, kept=(0,), colours={"dst_colorspace": matrix}, tagged=tagged).write(
            tmp_path
        )

    expected, untagged = open_clip(written("tagged.mp4", True)).image(0), written("untagged.mp4", False)
    assert np.array_equal(open_clip(untagged).image(0), expected)
    # The render names its matrix, since it may be of another size.
    assert next(rendered(untagged).frames()).stored.colorspace == {1: 1, 5: 6}[matrix]


def test_a_dv_tape(tmp_path):
    tape = Odd("tape.dv", "dvvideo", options={}, size=(720, 576), pixel_aspect=Fraction(16, 15), kept=FEW)
    clip = open_clip(tape.write(tmp_path))
    assert (clip.width, clip.height, clip.times) == (768, 576, pytest.approx([0, 0.04, 0.08]))


@pytest.mark.parametrize("bits", [8, 10, 12, 16])
@pytest.mark.parametrize("name", ["grey.tif", "grey.png", "colour.tif", "colour.png"])
def test_deep_pictures_are_scaled_by_the_bits_in_use_and_all_alike(name, bits, tmp_path):
    bright = cv2.normalize(street(), None, 0, 255, cv2.NORM_MINMAX)
    if "grey" in name:
        bright = bright[..., [1, 1, 1]]
    images = [bright // 8, bright]
    for number, image in enumerate(images):
        deep = np.uint16(image * ((2**bits - 1) / 255))
        cv2.imwrite(str(tmp_path / f"{number}-{name}"), deep[..., 0] if "grey" in name else deep)
    read = [frame.bgr() for frame in open_clip(tmp_path).frames()]
    assert np.abs(np.int16(read) - images).max() <= 1


@pytest.mark.parametrize(("kind", "white"), [(np.float32, 1), (np.float32, 255), (np.int32, 4095)])
def test_pictures_of_floats_and_of_wide_integers(kind, white, tmp_path):
    ramp = np.tile(np.arange(256), (8, 1))
    PIL.Image.fromarray(kind(ramp / 255 * white)).save(tmp_path / "ramp.tif")
    assert np.abs(read_picture(tmp_path / "ramp.tif", "ramp")[..., 0] - ramp).max() <= 1


def test_a_picture_counts_under_any_of_its_formats_endings(tmp_path):
    endings = {
        ".jfif": "JPEG",
        ".JPE": "JPEG",
        ".pjpeg": "JPEG",
        ".hif": "HEIF",
        ".dib": "BMP",
        ".ppm": "PPM",
    }
    for ending, kind in endings.items():
        PIL.Image.fromarray(street()).save(tmp_path / f"picture{ending}", kind)
    paths = picture_paths(tmp_path)
    assert {path.suffix for path in paths} == set(endings)
    assert all(read_picture(path, path.name).shape == (240, 320, 3) for path in paths)


def test_a_photograph_is_not_a_video(tmp_path):
    PIL.Image.fromarray(street()).save(tmp_path / "still.mp4", "JPEG")
    with pytest.raises(ClipError, match="not a video"):
        open_clip(tmp_path / "still.mp4")
