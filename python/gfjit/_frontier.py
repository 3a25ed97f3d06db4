"""The trade between a field's memory and its speed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from . import _core
from ._options import size_of

if TYPE_CHECKING:
    from ._field import Field


class Tradeoff(NamedTuple):
    """One point of a frontier: the quickest plan with so many bytes of tables."""

    table_bytes: int
    budget_bytes: int
    predicted_ns: float
    measured_ns: float | None
    constant_time: bool
    tables: str
    outline: str


class Frontier:
    """A sequence of Tradeoffs, by rising memory and falling time. See Field.frontier."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self._native = _core.Frontier(field._handle)
        self._points = [Tradeoff(*point) for point in self._native.points()]

    def __len__(self) -> int:
        return len(self._points)

    def __getitem__(self, index: int) -> Tradeoff:
        return self._points[index]

    def __iter__(self) -> Iterator[Tradeoff]:
        return iter(self._points)

    def field(self, index: int, budget: int | str | None = None) -> Field:
        """The field with that point's plan. The budget is by default the least that holds it."""
        size = self[index].budget_bytes if budget is None else size_of(budget)
        handle = self._native.field(index % len(self), size)
        return self._field._around(handle, {**self._field._options, "budget": size}, None)

    def __repr__(self) -> str:
        rows = [f"{'table bytes':>12} {'predicted ns':>13} {'measured ns':>12}  plan"]
        for point in self:
            measured = "-" if point.measured_ns is None else f"{point.measured_ns:.1f}"
            rows.append(
                f"{point.table_bytes:12} {point.predicted_ns:13.1f} {measured:>12}  {point.outline}"
            )
        return "\n".join(rows)
