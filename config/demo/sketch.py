"""The demo's map, drawn as if in pencil on wrapping paper."""

import io
import math
from itertools import pairwise
from random import Random

from django.conf import settings
from PIL import Image, ImageDraw, ImageFont

from config.demo.script import Map

Point = tuple[float, float]

WIDTH, HEIGHT = 960, 480
# Pillow draws jagged lines, so the sheet is drawn larger and then reduced.
SCALE = 2
PAPER, INK, WATER, REEDS, RED = "#efe4c8", "#3d3527", "#b4c6c4", "#6f7d4e", "#a3341f"
FONT = "static/vendor/special-elite/special-elite-latin-400-normal.woff2"


class _Sheet:
    def __init__(self) -> None:
        self.image = Image.new("RGB", (WIDTH * SCALE, HEIGHT * SCALE), PAPER)
        self.draw = ImageDraw.Draw(self.image)
        self.font = ImageFont.truetype(settings.BASE_DIR / FONT, 30 * SCALE)
        self.hand = Random(1944)

    def line(self, *points: Point, colour: str = INK, width: int = 3) -> None:
        shaky = [
            (x * SCALE + self.hand.uniform(-2, 2), y * SCALE + self.hand.uniform(-2, 2))
            for x, y in points
        ]
        self.draw.line(shaky, colour, width * SCALE, joint="curve")

    def house(self, x: float, y: float, width: float, height: float) -> None:
        """Draws a house that stands on the given point."""
        left, right, eaves = x - width / 2, x + width / 2, y - height
        self.line((left, eaves), (left, y), (right, y), (right, eaves))
        self.line((left - 6, eaves), (x, eaves - width / 2), (right + 6, eaves), (left - 6, eaves))
        self.line((x - 6, y), (x - 6, y - 18), (x + 6, y - 18), (x + 6, y), width=2)

    def label(self, x: float, y: float, text: str) -> None:
        self.draw.text((x * SCALE, y * SCALE), text, INK, self.font, anchor="mm")


def sketch(names: Map, language: str) -> bytes:
    """Draws, as PNG, the way from a house, through a marsh and over a bridge, to a tower."""
    sheet = _Sheet()
    _river(sheet)
    _marsh(sheet)
    _way(sheet)
    sheet.house(95, 385, 64, 44)
    sheet.house(555, 190, 40, 34)
    sheet.house(850, 215, 62, 96)
    for x in (828, 858):
        sheet.line((x, 140), (x + 14, 140), (x + 14, 158), (x, 158), (x, 140), width=2)
    sheet.line((60, 130), (60, 70), (51, 88), (60, 70), (69, 88), width=2)
    sheet.label(60, 50, "N")
    places = {
        (95, 420): names.start,
        (335, 420): names.marsh,
        (535, 105): names.gate,
        (780, 305): names.bridge,
        (835, 58): names.goal,
    }
    for (x, y), name in places.items():
        sheet.label(x, y, name.in_language(language))
    file = io.BytesIO()
    sheet.image.reduce(SCALE).save(file, "PNG", compress_level=1)
    return file.getvalue()


def _river(sheet: _Sheet) -> None:
    course = [(675 + 22 * math.sin(y / 75), y) for y in range(-20, HEIGHT + 40, 12)]
    banks = [[(x + side, y) for x, y in course] for side in (-28, 28)]
    sheet.draw.polygon([(x * SCALE, y * SCALE) for x, y in banks[0] + banks[1][::-1]], WATER)
    for bank in banks:
        sheet.line(*bank, width=2)
    sheet.draw.rectangle([each * SCALE for each in (625, 215, 725, 251)], PAPER)
    for y, flare in ((215, -10), (251, 10)):
        sheet.line((613, y + flare), (625, y), (725, y), (737, y + flare), width=4)


def _marsh(sheet: _Sheet) -> None:
    for row, top in enumerate(range(165, 390, 42)):
        for left in range(205 + row % 2 * 28, 480, 58):
            x, y = left + sheet.hand.uniform(-9, 9), top + sheet.hand.uniform(-7, 7)
            if abs(y - 8 - _height_of_the_way(x)) > 24:
                sheet.line((x - 16, y + 4), (x + 16, y + 4), colour=WATER)
                for lean in (-9, 0, 9):
                    sheet.line((x + lean / 3, y), (x + lean, y - 17), colour=REEDS, width=2)


def _height_of_the_way(x: float) -> float:
    left_to_go = max(590 - x, 0) / 450
    return 233 + 135 * left_to_go + 26 * math.sin(left_to_go * 9) * math.sqrt(left_to_go)


def _way(sheet: _Sheet) -> None:
    steps = [(x, _height_of_the_way(x)) for x in range(142, 830, 12)]
    for start, end in list(pairwise(steps))[::2]:
        sheet.line(start, end, colour=RED, width=4)
    sheet.line((838, 225), (860, 247), colour=RED, width=5)
    sheet.line((860, 225), (838, 247), colour=RED, width=5)
