"""The pictures that the benchmarks use."""

from pathlib import Path
from typing import Any

import cv2


def photos(faces: Path, person: str, first: int, count: int) -> list[Path]:
    return [faces / f"gt/{person}/{i:02}.jpg" for i in range(first, first + count)]


def widened(photo: Path, width: int, height: int) -> Any:
    """The photo scaled to that height, then widened by mirroring its edges."""
    picture = cv2.imread(str(photo))
    scaled = cv2.resize(picture, (height * picture.shape[1] // picture.shape[0], height))
    side = (width - scaled.shape[1]) // 2
    return cv2.copyMakeBorder(scaled, 0, 0, side, side, cv2.BORDER_REFLECT)
