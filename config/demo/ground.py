"""The ground of the demo's fight, from above and in metres: a chapel, a road and a barn."""

import math

from config.demo.pencil import INK, Sheet, corners

WIDTH, HEIGHT = 30, 38
PIXELS_A_METRE = 28
SNOW, DRIFT, ROAD, RUT, BEAM = "#f1ecdd", "#ddd8c6", "#d6c7a4", "#b9a77f", "#f7e7a6"
STONE, FLOOR, WOOD, HAY = "#8b8474", "#dfd6bf", "#9a7b52", "#d9bd72"
OLIVE, GREY, CYPRESS = "#6f7d4e", "#757b7d", "#7f9070"
TREES = ((2.5, 3), (6, 5.5), (2.6, 8.6), (10.5, 2.6), (12.6, 8), (16, 36.4), (27.6, 36.2))


def ground() -> bytes:
    sheet = Sheet(WIDTH, HEIGHT, SNOW, PIXELS_A_METRE)
    for _drift in range(70):
        x, y = sheet.hand.uniform(0, WIDTH), sheet.hand.uniform(0, HEIGHT)
        sheet.line((x, y), (x + 0.6, y - 0.15), (x + 1.3, y), colour=DRIFT, width=2)
    for part in (_road, _vehicles, _chapel, _cemetery, _barn):
        part(sheet)
    for x, y in TREES:
        _tree(sheet, x, y)
    return sheet.as_png()


def _box(sheet: Sheet, colour: str, *edges: float, width: int = 2) -> None:
    sheet.fill(*corners(*edges), colour=colour)
    sheet.line(*corners(*edges), width=width)


def _road(sheet: Sheet) -> None:
    def along(offset: float) -> list[tuple[float, float]]:
        return [(x, 16 + 1.6 * math.cos(x / 9) + offset) for x in range(-1, WIDTH + 2)]

    sheet.fill(*along(-2.6), *reversed(along(2.6)), colour=ROAD)
    sheet.fill((21, 14.6), (9, 14.7), (9.4, 18.3), (21, 15), colour=BEAM)
    for side in (-1, 1):
        sheet.line(*along(side * 0.9), colour=RUT)
        sheet.line(*along(side * 2.6), width=2)


def _vehicles(sheet: Sheet) -> None:
    """Draws a jeep at the roadside, and a motorcycle with its sidecar on the road."""
    for x in (3.3, 5.4):
        _box(sheet, INK, x, 19.55, x + 0.8, 21.45)
    _box(sheet, OLIVE, 3, 19.7, 6.4, 21.3)
    sheet.line((5.2, 19.6), (5.2, 21.4), width=4)
    for top in (19.9, 20.6):
        _box(sheet, WOOD, 4.2, top, 4.8, top + 0.5)
    sheet.line((21, 14.8), (23.3, 14.8), width=6)
    _box(sheet, GREY, 21.6, 14.55, 22.8, 15.05)
    _box(sheet, GREY, 21.5, 13.5, 23.2, 14.3)
    sheet.line((21.5, 14.35), (21.5, 15.25), width=4)


def _chapel(sheet: Sheet) -> None:
    apse = [(7 + 2.5 * math.cos(n / 3.82), 34 + 2.5 * math.sin(n / 3.82)) for n in range(13)]
    walls = [(8.1, 24.5), (11.5, 24.5), (11.5, 34), *apse, (2.5, 34), (2.5, 24.5), (5.9, 24.5)]
    sheet.fill(*walls, colour=FLOOR)
    sheet.line(*walls, width=15)
    sheet.line(*walls, colour=STONE, width=10)
    for top in (27.6, 29, 30.4, 31.8):
        for left in (3.4, 7.8):
            _box(sheet, WOOD, left, top, left + 2.8, top + 0.5)
    _box(sheet, SNOW, 6, 33.8, 8, 34.8)


def _cemetery(sheet: Sheet) -> None:
    wall = [(14, 29), (14, 22.5), (28.5, 22.5), (28.5, 34), (14, 34), (14, 31)]
    sheet.line(*wall, width=10)
    sheet.line(*wall, colour=STONE, width=6)
    for y in (27.6, 30.8):
        for x in (16.5, 19, 21.5, 24, 26.5):
            _box(sheet, DRIFT, x - 0.5, y, x + 0.5, y + 2)
            sheet.line((x, y + 0.4), (x, y + 1.4), width=2)
            sheet.line((x - 0.3, y + 0.7), (x + 0.3, y + 0.7), width=2)


def _barn(sheet: Sheet) -> None:
    _box(sheet, FLOOR, 19.5, 1.5, 28.5, 7.5, width=6)
    for left, top in ((25, 2.1), (26.6, 2.1), (26.6, 3.3), (26.6, 4.5), (20.1, 2.1)):
        _box(sheet, HAY, left, top, left + 1.4, top + 1)
    sheet.line((22, 7.5), (24, 7.5), colour=FLOOR, width=8)


def _tree(sheet: Sheet, x: float, y: float) -> None:
    reaches = [sheet.hand.uniform(1.2, 1.5) - 0.35 * (n % 2) for n in range(22)]
    turn = math.tau / len(reaches)
    crown = [
        (x + r * math.cos(n * turn), y + r * math.sin(n * turn)) for n, r in enumerate(reaches)
    ]
    sheet.fill(*crown, colour=CYPRESS)
    sheet.line(*crown, crown[0], width=2)
