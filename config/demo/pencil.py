"""A sheet on which the demo draws its pictures, as if by hand."""

import io
from random import Random

from django.conf import settings
from PIL import Image, ImageDraw, ImageFont

Point = tuple[float, float]

INK = "#3d3527"
FONT = "static/vendor/special-elite/special-elite-latin-400-normal.woff2"
# Pillow draws jagged lines, so the sheet is drawn larger and then reduced.
FINENESS = 2


class Sheet:
    """Sizes and places are in units of `unit` pixels. The widths of lines are in pixels."""

    def __init__(self, width: int, height: int, paper: str, unit: int = 1) -> None:
        self.scale = unit * FINENESS
        self.image = Image.new("RGB", (width * self.scale, height * self.scale), paper)
        self.draw = ImageDraw.Draw(self.image)
        self.font = ImageFont.truetype(settings.BASE_DIR / FONT, 30 * FINENESS)
        self.hand = Random(1944)

    def line(self, *points: Point, colour: str = INK, width: int = 3) -> None:
        shaky = [
            (x + self.hand.uniform(-2, 2), y + self.hand.uniform(-2, 2))
            for x, y in self._in_pixels(points)
        ]
        self.draw.line(shaky, colour, width * FINENESS, joint="curve")

    def fill(self, *points: Point, colour: str) -> None:
        self.draw.polygon(self._in_pixels(points), colour)

    def label(self, x: float, y: float, text: str) -> None:
        self.draw.text((x * self.scale, y * self.scale), text, INK, self.font, anchor="mm")

    def as_png(self) -> bytes:
        file = io.BytesIO()
        self.image.reduce(FINENESS).save(file, "PNG", compress_level=1)
        return file.getvalue()

    def _in_pixels(self, points: tuple[Point, ...]) -> list[Point]:
        return [(x * self.scale, y * self.scale) for x, y in points]


def corners(left: float, top: float, right: float, bottom: float) -> list[Point]:
    """Returns a rectangle as a closed line."""
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
