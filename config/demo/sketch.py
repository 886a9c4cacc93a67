"""The guide's sketch of the way, drawn as if in pencil on wrapping paper."""

import math
from itertools import pairwise

from config.demo.pencil import Sheet, corners
from config.demo.script import Sketch

WIDTH, HEIGHT = 960, 480
PAPER, WATER, REEDS, RED = "#efe4c8", "#b4c6c4", "#6f7d4e", "#a3341f"


def sketch(names: Sketch, language: str) -> bytes:
    """Draws, as PNG, the way from a house, through a marsh and over a bridge, to a tower."""
    sheet = Sheet(WIDTH, HEIGHT, PAPER)
    _river(sheet)
    _marsh(sheet)
    _way(sheet)
    _house(sheet, 95, 385, 64, 44)
    _house(sheet, 555, 190, 40, 34)
    _house(sheet, 850, 215, 62, 96)
    for x in (828, 858):
        sheet.line(*corners(x, 140, x + 14, 158), width=2)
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
    return sheet.as_png()


def _house(sheet: Sheet, x: float, y: float, width: float, height: float) -> None:
    """Draws a house that stands on the given point."""
    left, right, eaves = x - width / 2, x + width / 2, y - height
    sheet.line((left, eaves), (left, y), (right, y), (right, eaves))
    sheet.line((left - 6, eaves), (x, eaves - width / 2), (right + 6, eaves), (left - 6, eaves))
    sheet.line((x - 6, y), (x - 6, y - 18), (x + 6, y - 18), (x + 6, y), width=2)


def _river(sheet: Sheet) -> None:
    course = [(675 + 22 * math.sin(y / 75), y) for y in range(-20, HEIGHT + 40, 12)]
    banks = [[(x + side, y) for x, y in course] for side in (-28, 28)]
    sheet.fill(*banks[0], *reversed(banks[1]), colour=WATER)
    for bank in banks:
        sheet.line(*bank, width=2)
    sheet.fill(*corners(625, 215, 725, 251), colour=PAPER)
    for y, flare in ((215, -10), (251, 10)):
        sheet.line((613, y + flare), (625, y), (725, y), (737, y + flare), width=4)


def _marsh(sheet: Sheet) -> None:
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


def _way(sheet: Sheet) -> None:
    steps = [(x, _height_of_the_way(x)) for x in range(142, 830, 12)]
    for start, end in list(pairwise(steps))[::2]:
        sheet.line(start, end, colour=RED, width=4)
    sheet.line((838, 225), (860, 247), colour=RED, width=5)
    sheet.line((860, 225), (838, 247), colour=RED, width=5)
