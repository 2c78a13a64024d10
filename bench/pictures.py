"""Linear RGB pictures, top row first, and the measures that the benchmarks take of them."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.float32]


def read_pfm(path: Path) -> Picture:
    with path.open("rb") as file:
        file.readline()
        width, height = map(int, file.readline().split())
        order = "<" if float(file.readline()) < 0 else ">"
        return np.fromfile(file, f"{order}f4").reshape(height, width, 3)[::-1]


def write_pfm(path: Path, picture: Picture) -> None:
    header = f"PF\n{picture.shape[1]} {picture.shape[0]}\n-1\n"
    path.write_bytes(header.encode() + picture[::-1].astype("<f4").tobytes())


def mse(first: Picture, second: Picture) -> float:
    """The mean squared error of one render, from two that differ only in their seeds."""
    return float(np.square(first - second).mean(dtype=np.float64)) / 2


def mapped_mse(first: Picture, second: Picture) -> float:
    """The same after x / (1 + x), so that a few very bright pixels do not decide it."""
    return mse(first / (1 + first), second / (1 + second))


def shrink(picture: Picture, factor: int) -> Picture:
    """The means of whole blocks of factor x factor pixels."""
    rows, columns = picture.shape[0] // factor, picture.shape[1] // factor
    whole = picture[: rows * factor, : columns * factor]
    blocks = whole.reshape(rows, factor, columns, factor, 3)
    return np.asarray(blocks.mean(axis=(1, 3), dtype=np.float64), np.float32)


def mean_difference(picture: Picture, reference: Picture) -> float:
    """By what share the picture is brighter, in the channel where that is furthest from 0."""
    ours, theirs = (image.mean(axis=(0, 1), dtype=np.float64) for image in (picture, reference))
    shares = ours / np.maximum(theirs, 1e-6) - 1
    return float(shares[np.abs(shares).argmax()])


def block_difference(picture: Picture, reference: Picture, rows: int = 8) -> float:
    """The mean absolute difference of coarse blocks, as a share of the reference's mean."""
    ours, theirs = (shrink(image, image.shape[0] // rows) for image in (picture, reference))
    return float(np.abs(ours - theirs).mean() / theirs.mean())
