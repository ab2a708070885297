"""Small charts, as SVG that sits in a row of a table. All rows of a table share one scale."""

from math import ceil, floor, log10

from ..stats.intervals import Interval, Spread
from .model import Section

_WIDTH, _MARGIN = 300, 16
_BARS = 30


class Chart:
    def __init__(self, section: Section) -> None:
        self.section = section
        ends = [*section.scale]
        for row in section.rows:
            if isinstance(row.drawn, Interval):
                ends += [row.drawn.low, row.drawn.high]
            elif row.drawn:
                ends += [row.drawn.least, row.drawn.most + 1]
        if section.band:
            ends += [section.band.low, section.band.high]
        self.low, self.high = min(ends), max(ends)
        if self.high == self.low:
            self.high += 1

    def axis(self) -> str:
        labels = (
            f'<text x="{self._x(tick)}" y="12">{self._label(tick)}</text>' for tick in self._ticks()
        )
        return _svg(16, "".join(labels), "scale")

    def draw(self, drawn: Interval | Spread) -> str:
        if isinstance(drawn, Spread):
            return _svg(64, self._grid(64) + self._bars(drawn, 64), "histogram")
        side = "up" if drawn.low > 0 else "down" if drawn.high < 0 else "level"
        marks = (
            f'<g class="{side}"><path d="M{self._x(drawn.low)} 12H{self._x(drawn.high)}"/>'
            f'<circle cx="{self._x(drawn.value)}" cy="12" r="4"/></g>'
        )
        return _svg(24, self._grid(24) + marks, "estimate and interval")

    def _grid(self, height: int) -> str:
        lines = [
            f'<path class="{"grid" if tick else "zero"}" d="M{self._x(tick)} 0V{height}"/>'
            for tick in self._ticks()
        ]
        if band := self.section.band:
            lines.insert(0, self._box("band", band.low, band.high, 0, height))
        return "".join(lines)

    def _bars(self, spread: Spread, height: int) -> str:
        step = ceil((self.high - self.low) / _BARS)
        bars: dict[float, int] = {}
        for value, count in spread.counts:
            start = self.low + (value - self.low) // step * step
            bars[start] = bars.get(start, 0) + count
        unit = (height - 6) / max(bars.values())
        return "".join(
            self._box("bar", start, start + step, height - count * unit, count * unit)
            for start, count in bars.items()
        )

    def _box(self, role: str, left: float, right: float, top: float, height: float) -> str:
        x, width = self._x(left), self._x(right) - self._x(left)
        size = f'width="{width:.1f}" height="{height:.1f}"'
        return f'<rect class="{role}" x="{x}" y="{top:.1f}" {size}/>'

    def _x(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(_MARGIN + share * (_WIDTH - 2 * _MARGIN), 1)

    def _ticks(self) -> list[float]:
        """At round numbers, six at most."""
        rough = (self.high - self.low) / 5
        power = 10.0 ** floor(log10(rough))
        step = next(power * n for n in (1, 2, 5, 10) if power * n >= rough)
        return [n * step for n in range(ceil(self.low / step), floor(self.high / step + 1e-9) + 1)]

    def _label(self, tick: float) -> str:
        return f"{100 * tick:g}%" if self.section.in_percent else f"{tick:g}"


def _svg(height: int, content: str, label: str) -> str:
    size = f'width="{_WIDTH}" height="{height}"'
    return f'<svg {size} role="img" aria-label="{label}">{content}</svg>'
