"""The hand-made features, each against a plain version or OpenCV's."""

import cv2
import numpy as np
import pytest

from tracker.features import colour, hog, salient_points
from tracker.features.correlation import CorrelationFilter


def texture(seed=0, side=96, channels=()):
    noise = np.random.default_rng(seed).random((side, side, *channels)).astype(np.float32)
    return cv2.normalize(cv2.GaussianBlur(noise, (0, 0), 2), None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)


@pytest.mark.parametrize(("bins", "signed"), [(9, False), (8, True)])
def test_votes_share_the_strongest_channels_gradient_between_two_directions(bins, signed):
    picture = texture(side=24, channels=(3,))
    padded = np.pad(picture.astype(float), ((1, 1), (1, 1), (0, 0)), "edge")
    gradients = padded[1:-1, 2:] - padded[1:-1, :-2] + 1j * (padded[2:, 1:-1] - padded[:-2, 1:-1])
    strongest = np.take_along_axis(gradients, (gradients.real**2 + gradients.imag**2).argmax(2)[..., None], 2)
    position = np.angle(strongest) * bins / (2 * np.pi if signed else np.pi)
    away = (position - np.arange(bins) + bins / 2) % bins - bins / 2
    plain = abs(strongest) * (1 - abs(away)).clip(0)
    assert hog.orientation_votes(picture, bins, signed=signed) == pytest.approx(plain, abs=0.1)


def test_cell_means_of_a_fractional_window_that_overhangs():
    channels = np.random.default_rng(0).random((20, 30, 3)).astype(np.float32)
    halved = np.pad(channels, ((0, 10), (0, 0), (0, 0))).repeat(2, 0).repeat(2, 1)
    plain = halved[25:49, 7:25].reshape(4, 6, 3, 6, 3).mean(axis=(1, 3))
    assert hog.cell_means(hog.integral(channels), (3.5, 12.5, 9, 12), 3, 4)[0] == pytest.approx(
        plain, abs=1e-4
    )


def test_hog_blocks_are_l2_hys():
    table = hog.integral(hog.orientation_votes(texture()))
    cells, blocks = hog.cell_means(table, (8, 8, 32, 24), 4, 3)[0], []
    for row, column in np.ndindex(2, 3):
        block = cells[row : row + 2, column : column + 2].ravel()
        block = (block / np.sqrt(block @ block + hog.NOISE**2)).clip(max=hog.CLIP)
        blocks.append(block / np.sqrt(block @ block + 0.01))
    assert hog.hog(table, (8, 8, 32, 24), 4, 3)[0] == pytest.approx(np.concatenate(blocks), abs=1e-5)


def test_descriptors_agree_with_opencvs_sift():
    picture = texture()
    points = np.random.default_rng(0).integers(20, 76, (30, 2)).astype(np.float32)
    ours = salient_points.sift_descriptors(salient_points.sift_table(picture), points + 0.5)
    keypoints = [cv2.KeyPoint(float(x), float(y), salient_points.SIFT_SIDE / 6, 0) for x, y in points]
    theirs = cv2.SIFT_create().compute(picture, keypoints)[1]
    # OpenCV's directions turn the other way.
    theirs = salient_points.unit_rows(theirs.reshape(-1, 16, 8)[..., -np.arange(8)].reshape(-1, 128))
    likeness = ours @ theirs.T
    assert (likeness.argmax(axis=1) == np.arange(30)).all()
    assert likeness.diagonal().mean() > 0.9


def test_corners_are_matched_across_a_shift():
    pictures = texture()[5:, 3:], texture()[:-5, :-3]
    corners = [salient_points.harris_corners(x, 200) for x in pictures]
    first, second = map(salient_points.sift_descriptors, map(salient_points.sift_table, pictures), corners)
    old, new, _ = salient_points.distinct_matches(first @ second.T)
    right = np.hypot(*(corners[1][new] - corners[0][old] - (3, 5)).T) < 0.1
    assert len(old) > 50
    assert right.mean() > 0.85


def test_a_flat_picture_has_no_corners_and_no_matches():
    flat = np.full((40, 40), 90, np.uint8)
    none = salient_points.sift_descriptors(
        salient_points.sift_table(flat), salient_points.harris_corners(flat, 9)
    )
    assert none.shape == (0, 128)
    assert not len(salient_points.distinct_matches(np.ones((5, 128), np.float32) @ none.T)[0])


def test_an_integral_histogram_equals_counting():
    colours = colour.hsv_bins(np.random.default_rng(0).integers(0, 256, (40, 40, 3), np.uint8))
    counts = np.bincount(
        colour.COARSE_BIN_OF_FINE[colours[5:25, 10:40]].ravel(), minlength=colour.COARSE_BINS
    )
    fast = hog.cell_means(colour.histogram_table(colours), (10, 5, 30, 20), 1, 1)
    assert fast.ravel() == pytest.approx(counts / 600, abs=1e-6)


def test_the_filter_follows_its_patch_and_not_the_background():
    random = np.random.default_rng(0)
    background, patch = random.normal(size=(4, 32, 32)).astype(np.float32), random.normal(size=(4, 12, 12))
    before, after = background.copy(), background.copy()
    before[:, 10:22, 10:22] = after[:, 7:19, 14:26] = patch
    response = CorrelationFilter(before, np.ones((32, 32), np.float32), 12, 12).respond(after)
    assert np.unravel_index(response.argmax(), response.shape) == (16 - 3, 16 + 4)
    assert response[16, 16] < response.max() / 3
