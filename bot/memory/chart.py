"""Draws the chart that /stats sends. It has only names, numbers and stars, so no language."""

import math
from collections.abc import Sequence
from functools import cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from bot.memory.statistics import Period, Statistics

MAX_BARS = 8

# Drawn at twice the size and reduced, since Pillow doesn't smooth lines.
_WIDTH, _MARGIN = 1800, 80
_BAR_PITCH, _PLOT_HEIGHT = 130, 600
_INK, _MUTED, _GRID, _BLUE, _GOLD = "#1f2933", "#616e7c", "#e4e7eb", "#2f80d1", "#e39a00"


def draw(statistics: Statistics) -> bytes:
    """Returns a PNG with a bar for each engine's share, and a line for first-row use."""
    bars = list(statistics.engine_shares.items())[:MAX_BARS]
    top = _MARGIN + len(bars) * _BAR_PITCH + 230
    image = Image.new("RGB", (_WIDTH, top + _PLOT_HEIGHT + 180), "white")
    pen = ImageDraw.Draw(image)
    for place, (engine, share) in enumerate(bars):
        _bar(pen, _MARGIN + (place + 0.4) * _BAR_PITCH, engine, share)
    _heading(pen, top - 140)
    _plot(pen, top, statistics.periods)
    file = BytesIO()
    image.reduce(2).save(file, "PNG")
    return file.getvalue()


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _bar(pen: ImageDraw.ImageDraw, y: float, engine: str, share: float) -> None:
    left, right = 600, _WIDTH - _MARGIN - 220
    pen.text((_MARGIN, y), " ".join(engine.split())[:14], _INK, _font(72), "lm")
    pen.rectangle((left, y - 40, right, y + 40), _GRID)
    if share:
        pen.rectangle((left, y - 40, left + share * (right - left), y + 40), _BLUE)
    pen.text((_WIDTH - _MARGIN, y), f"{share:.0%}", _INK, _font(72), "rm")


def _heading(pen: ImageDraw.ImageDraw, y: float) -> None:
    """Draws `1. ★★★`, as the first row of a reply begins."""
    pen.text((_MARGIN, y), "1.", _INK, _font(84), "lm")
    for x in range(_MARGIN + 140, _MARGIN + 400, 100):
        corners = [(18 if step % 2 else 45, step * math.pi / 5) for step in range(10)]
        pen.polygon([(x + r * math.sin(a), y - r * math.cos(a)) for r, a in corners], _GOLD)


def _plot(pen: ImageDraw.ImageDraw, top: float, periods: Sequence[Period]) -> None:
    left, right, bottom = 280, _WIDTH - _MARGIN, top + _PLOT_HEIGHT
    for level in (0, 0.5, 1):
        y = bottom - level * _PLOT_HEIGHT
        pen.line((left, y, right, y), _GRID, 5)
        pen.text((left - 30, y), f"{level:.0%}", _MUTED, _font(64), "rm")
    if not periods:
        return
    values = [period.first_row_share for period in periods]
    pitch = (right - left) / len(values)
    points = [(left + (i + 0.5) * pitch, bottom - v * _PLOT_HEIGHT) for i, v in enumerate(values)]
    pen.line(points, _GOLD, 14, "curve")
    for point in points:
        pen.circle(point, 20, _GOLD)
    pen.text((points[-1][0], points[-1][1] - 40), f"{values[-1]:.0%}", _INK, _font(72), "ms")
    pen.text((left, bottom + 50), periods[0].start.isoformat(), _MUTED, _font(64), "lt")
    pen.text((right, bottom + 50), periods[-1].end.isoformat(), _MUTED, _font(64), "rt")
