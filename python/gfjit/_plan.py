"""What the planner chose, as text, data and a drawing."""

from __future__ import annotations

import html
import json
from typing import Any

from . import _core

_ROW = 26
_ARCS = 110  # the room for them, left of the steps
_BARS = 400  # where they start
_LONGEST_BAR = 140
_METHODS = {
    "table": ("lookup table", "#0072b2"),
    "masks": ("masked table", "#009e73"),
    "gfni": ("GFNI", "#009e73"),
    "squarings": ("squarings", "#e69f00"),
}


def _label(step: dict[str, Any]) -> str:
    if step["op"] == "chain":
        rest = step["sum"] - step["shift"]
        return f"b{step['sum']} from b{rest} and b{step['shift']}"
    if step["op"] == "norm":
        return f"norm to degree {step['to']}"
    if step["op"] == "division_steps":
        return f"{step['count']} division steps"
    return (
        "inverse in GF(p)" if step["op"] == "prime_inverse" else str(step["op"]).replace("_", " ")
    )


def _text(x: float, y: float, text: str, more: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" {more}>{html.escape(text)}</text>'


class Plan:
    """How a field inverts. It prints as text, and draws itself in a notebook."""

    def __init__(self, handle: _core.Handle) -> None:
        self._handle = handle

    def __str__(self) -> str:
        return self._handle.dump(0).rstrip("\n")

    __repr__ = __str__

    def as_dict(self) -> dict[str, Any]:
        """The keys of `gfjit plan --format json`."""
        return dict(json.loads(self._handle.dump(1)))

    @property
    def dot(self) -> str:
        """A graph of every operation, for Graphviz."""
        return self._handle.dump(2)

    @property
    def assembly(self) -> str:
        """The machine code, with comments."""
        return self._handle.dump(3)

    @property
    def svg(self) -> str:
        """A row for each step, with arcs from the steps that it needs, and a bar for its time."""
        plan = self.as_dict()
        steps = plan["steps"]
        slowest = max((step.get("predicted_ns", 0) for step in steps), default=0) or 1
        top = 3 * _ROW
        title = str(self).partition("\n")[0]
        summary = (
            f"{plan['predicted_ns']:.1f} ns predicted on {plan['isa']}, "
            f"with {plan['table_bytes']:,} bytes of tables"
        )
        parts = [_text(8, 16, title[:90], 'font-weight="bold"'), _text(8, 38, summary)]
        parts.append(_text(_ARCS + 12, top, "a"))
        rows = {1: 0}  # of the chain's values
        for row, step in enumerate(steps, 1):
            y = top + row * _ROW
            is_chain = step["op"] == "chain"
            if is_chain and step["sum"] == 2:
                rows = {1: row - 1}
            needs = (
                {rows[step["shift"]], rows[step["sum"] - step["shift"]]} if is_chain else {row - 1}
            )
            if is_chain:
                rows[step["sum"]] = row
            for earlier in sorted(needs):
                start, reach = top + earlier * _ROW, max(_ARCS - 18 * (row - earlier), -24)
                path = f"M{_ARCS} {start}C{reach} {start} {reach} {y} {_ARCS} {y}"
                parts.append(f'<path d="{path}" fill="none" stroke="#888"/>')
            method, colour = _METHODS.get(
                step["method"], (step["method"].replace("_", " "), "#999")
            )
            parts += [
                _text(_ARCS + 12, y, _label(step)),
                _text(_BARS - 8, y, method, 'text-anchor="end" fill="#555"'),
            ]
            if "predicted_ns" in step:
                width = _LONGEST_BAR * step["predicted_ns"] / slowest
                parts.append(
                    f'<rect x="{_BARS}" y="{y - 8}" width="{width:.1f}" height="16" '
                    f'fill="{colour}"/>'
                )
                parts.append(_text(_BARS + width + 6, y, f"{step['predicted_ns']:.1f} ns"))
        parts += [
            f'<circle cx="{_ARCS}" cy="{top + row * _ROW}" r="3.5"/>'
            for row in range(len(steps) + 1)
        ]
        height = top + (len(steps) + 1) * _ROW
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="660" height="{height}" '
            'font-family="Helvetica, Arial, sans-serif" font-size="13">\n'
            '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
        )

    def _repr_svg_(self) -> str:
        return self.svg
