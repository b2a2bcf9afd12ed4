"""Evens out a scan's or a photo's light and makes its table rules level and upright."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Mask = NDArray[np.bool_]
LONG_SIDE = 3200
_SAMPLE = 30_000


def straighten(image: Image.Image) -> Image.Image:
    scale = (LONG_SIDE**2 * 0.71 / image.width / image.height) ** 0.5
    # A long screenshot is still one page wide.
    scale = max(scale, LONG_SIDE * 0.65 / image.width)
    size = (max(16, round(image.width * scale)), max(16, round(image.height * scale)))
    flat = _evenly_lit(image.convert("L").resize(size, Image.Resampling.BICUBIC))
    ys, xs = np.nonzero(np.asarray(flat) < 170)
    if len(xs) < 1000:
        return flat
    step = len(xs) // _SAMPLE + 1
    half_w, half_h = flat.width / 2, flat.height / 2
    x, y = xs[::step].astype(np.float64) - half_w, ys[::step].astype(np.float64) - half_h
    tilt, tilt_fan = _lean(x, y, half_h)
    slant, slant_fan = _lean(y, x, half_w)

    def corner(u: float, v: float) -> tuple[float, float]:
        """Where the level line through `v` meets the upright line through `u`."""
        a, b = tilt + tilt_fan * v / half_h, slant + slant_fan * u / half_w
        across = (u + b * v) / (1 - a * b)
        return across + half_w, v + a * across + half_h

    equations, values = [], []
    for u, v in ((-half_w, -half_h), (half_w, -half_h), (half_w, half_h), (-half_w, half_h)):
        (sx, sy), tx, ty = corner(u, v), u + half_w, v + half_h
        equations += [[tx, ty, 1, 0, 0, 0, -sx * tx, -sx * ty], [0, 0, 0, tx, ty, 1, -sy * tx, -sy * ty]]
        values += [sx, sy]
    warp = np.linalg.solve(np.array(equations), np.array(values)).tolist()
    return flat.transform(size, Image.Transform.PERSPECTIVE, warp, Image.Resampling.BICUBIC, fillcolor=255)


def _evenly_lit(grey: Image.Image) -> Image.Image:
    # Closing, unlike a blur, keeps the paper's edge from turning into a dark frame.
    small = grey.reduce(6).filter(ImageFilter.MaxFilter(9)).filter(ImageFilter.MinFilter(9))
    paper = np.asarray(small.resize(grey.size, Image.Resampling.BILINEAR), np.float32)
    pixels = np.minimum(np.asarray(grey, np.float32) * 255 / np.maximum(paper, 1), 255)
    pixels[paper < 0.35 * np.percentile(paper, 90)] = 255
    return Image.fromarray(pixels.astype(np.uint8))


def _lean(along: NDArray[np.float64], across: NDArray[np.float64], reach: float) -> tuple[float, float]:
    """The slope of the rules mid-page, and how much it changes towards the edge in perspective."""

    def sharpness(slope: float, fan: float) -> float:
        level = (across - slope * along) / (1 + fan * along / reach)
        counts = np.bincount(((level - level.min()) / 2).astype(np.intp)).astype(np.float64)
        return float((np.diff(counts) ** 2).sum())

    best = max(((s, f) for s in np.arange(-0.12, 0.121, 0.006) for f in np.arange(-0.06, 0.061, 0.012)),
               key=lambda pair: sharpness(*pair))  # fmt: skip
    for step in (0.004, 0.002, 0.001, 0.0004):
        near = [(best[0] + i * step, best[1] + j * step) for i in range(-2, 3) for j in range(-2, 3)]
        best = max(near, key=lambda pair: sharpness(*pair))
    return float(best[0]), float(best[1])
