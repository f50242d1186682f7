"""A correlation filter over a grid of feature cells, which learns what sets a patch apart from its
surroundings. It is fitted by two rounds of ADMM, as in Galoogahi, Fagg and Lucey's BACF."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import fft

from tracker.results import Floats

Spectrum = NDArray[np.complex64]  # channels x rows x half the columns
import os

PENALTIES = eval(os.environ.get("PEN", "(0.01, 0.1)"))
SIG = float(os.environ.get("SIG", 1 / 14))
SUP = float(os.environ.get("SUP", 1))


class CorrelationFilter:
    def __init__(self, cells: Floats, patch: tuple[float, float], mask) -> None:
        """`cells` is channels x rows x columns. The patch, in its middle, is `patch` cells wide and high."""
        self._shape = rows, columns = cells.shape[1:]
        down, across = (np.arange(length) + 0.5 - length / 2 for length in (rows, columns))
        self._taper = np.outer(
            np.cos(np.pi * down / rows) ** 2, np.cos(np.pi * across / columns) ** 2
        ).astype(np.float32)
        self._support = np.outer(
            (SUP * patch[1] / 2 + 0.5 - abs(down)).clip(0, 1),
            (SUP * patch[0] / 2 + 0.5 - abs(across)).clip(0, 1),
        ).astype(np.float32)
        shifts = np.add.outer(fft.fftfreq(rows, 1 / rows) ** 2, fft.fftfreq(columns, 1 / columns) ** 2)
        self._goal = fft.rfft2(
            np.exp(-shifts / (2 * SIG**2 * patch[0] * patch[1])).astype(np.float32)
        ).real.copy()
        self._seen = self._spectrum(cells)
        self._mask = mask
        self._fit()

    def learn(self, cells: Floats, rate: float, mask) -> None:
        self._mask = mask
        self._seen += np.float32(rate) * (self._spectrum(cells) - self._seen)
        self._fit()

    def respond(self, cells: Floats) -> Floats:
        """The likeness at each shift, with no shift at rows // 2, columns // 2. What it learned gives 1."""
        return fft.fftshift(self._correlate(self._spectrum(cells))) / self._own_peak

    def _spectrum(self, cells: Floats) -> Spectrum:
        return fft.rfft2(cells * self._taper)

    def _correlate(self, spectrum: Spectrum) -> Floats:
        return fft.irfft2((self._filter.conj() * spectrum).sum(axis=0), self._shape)

    def _fit(self) -> None:
        size = self._taper.size
        free = _nearest_fit(self._seen, self._goal, np.zeros_like(self._seen), PENALTIES[0] * size)
        dual = 0
        for last, penalty in zip(PENALTIES, PENALTIES[1:]):
            confined = fft.rfft2(fft.irfft2(free + dual, self._shape) * (self._support * self._mask))
            if penalty is None:
                free = confined
                break
            dual = np.float32(last / penalty) * (dual + free - confined)
            free = _nearest_fit(self._seen, self._goal, confined - dual, penalty * size)
        self._filter = free
        self._own_peak = max(float(self._correlate(self._seen)[0, 0]), 1e-3)


@njit(cache=True, fastmath=True, error_model="numpy")
def _nearest_fit(seen: Spectrum, goal: Floats, pull: Spectrum, penalty: float) -> Spectrum:
    """At each frequency, the filter that best gives `goal` while staying near `pull` (Sherman-Morrison)."""
    energy = np.full(goal.shape, penalty, np.float32)
    error = goal.astype(np.complex64)
    for channel in range(len(seen)):
        for y in range(goal.shape[0]):
            for x in range(goal.shape[1]):
                value = seen[channel, y, x]
                energy[y, x] += value.real**2 + value.imag**2
                error[y, x] -= value.conjugate() * pull[channel, y, x]
    return pull + seen * (error / energy)
