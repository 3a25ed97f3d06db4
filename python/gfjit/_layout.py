"""How elements lie in NumPy's arrays, and their conversion to and from integers.

An array of *cells* has one item for each element, in the layout of the C library's arrays. A cell
is an unsigned integer if one holds the element, and otherwise a run of them that NumPy takes for
raw bytes. So NumPy can slice, broadcast and join any field's elements.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

Array = NDArray[Any]


class Layout:
    """An element's integer has `parts` digits in base `radix`, as in galois."""

    def __init__(self, handle: _core.Handle) -> None:
        p, m = handle.characteristic, handle.degree
        self.name = f"GF({p}^{m})" if m > 1 else f"GF({p})"
        self.characteristic = p
        self.degree = m
        self.order: int = p**m
        self.words = handle.words
        self.digit = np.dtype(f"u{handle.digit_bytes}")
        self.is_integer = self.words == 1
        self.cell = (
            self.digit if self.is_integer else np.dtype(f"V{self.words * handle.digit_bytes}")
        )
        wide = np.dtype(np.uint64 if self.order <= 2**64 else object)
        self.integer = self.digit if self.is_integer else wide
        self.parts = m if p != 2 else 2 if "u^2" in handle.name else 1
        self.radix: int = p ** (m // self.parts)
        self._part_bytes = self.cell.itemsize // self.parts

    def digits(self, cells: Array) -> Array:
        """The same memory, with a last axis of each element's words."""
        return cells[..., np.newaxis].view(self.digit)

    def from_digits(self, digits: Array) -> Array:
        return digits.view(self.cell)[..., 0]

    def check_digits(self, digits: Array) -> None:
        tops = digits
        limit = self.radix
        if self.characteristic == 2:
            step = self.words // self.parts
            tops = digits[..., step - 1 :: step]
            limit >>= 64 * (step - 1)
        if tops.size and int(tops.max()) >= limit:
            raise ValueError(f"the word {int(tops.max())} is out of range in {self.name}")

    def check(self, least: int, most: int) -> None:
        for value in (least, most):
            if not 0 <= value < self.order:
                shown = (
                    value if value.bit_length() < 200 else f"a number of {value.bit_length()} bits"
                )
                raise ValueError(
                    f"{shown} is out of range: an element of {self.name} is an integer from 0 "
                    f"to {self.name[3:-1]} - 1"
                )

    def encode_one(self, value: int) -> bytes:
        self.check(value, value)
        if self.parts == 1:
            return value.to_bytes(self._part_bytes, "little")
        cell = b""
        for _ in range(self.parts):
            value, part = divmod(value, self.radix)
            cell += part.to_bytes(self._part_bytes, "little")
        return cell

    def decode_one(self, cell: bytes) -> int:
        value = 0
        for end in range(len(cell), 0, -self._part_bytes):
            value = value * self.radix + int.from_bytes(
                cell[end - self._part_bytes : end], "little"
            )
        return value

    def from_bytes(self, data: bytes, shape: tuple[int, ...]) -> Array:
        return np.frombuffer(data, self.cell).reshape(shape).copy()

    def encode(self, integers: Array) -> Array:
        """New cells, from an array of any integer type or of Python's integers."""
        if integers.size:
            self.check(int(integers.min()), int(integers.max()))
        if self.is_integer:
            return np.array(integers, self.cell, order="C")
        if integers.dtype == object and self.order > 2**64:
            return self.from_bytes(b"".join(map(self.encode_one, integers.flat)), integers.shape)
        rest = integers.astype(np.uint64).reshape(-1)
        digits = np.zeros((rest.size, self.words), self.digit)
        for part in range(self.parts):
            place = part * self.words // self.parts
            if self.radix >= 2**64:
                digits[:, place] = rest
                break
            rest, digits[:, place] = np.divmod(rest, np.uint64(self.radix))
        return self.from_digits(digits).reshape(integers.shape)

    def decode(self, cells: Array) -> Array:
        """The integers. Where they are the cells themselves, it makes no copy."""
        if self.is_integer:
            return cells
        if self.order > 2**64:
            flat = [self.decode_one(cell) for cell in cells.reshape(-1).tolist()]
            return np.array(flat, object).reshape(cells.shape)
        digits = self.digits(cells.reshape(-1))
        integers = np.zeros(cells.size, np.uint64)
        for part in reversed(range(self.parts)):
            integers = integers * np.uint64(self.radix) + digits[:, part]
        return integers.reshape(cells.shape)

    def constant(self, value: int, shape: tuple[int, ...] = ()) -> Array:
        return np.broadcast_to(self.from_bytes(self.encode_one(value), ()), shape).copy()

    def random(self, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
        bound = self.characteristic if self.characteristic != 2 else 2 ** (8 * self.digit.itemsize)
        digits = rng.integers(bound, size=(*shape, self.words), dtype=self.digit)
        if self.characteristic == 2:
            step = self.words // self.parts
            digits[..., step - 1 :: step] &= self.digit.type((self.radix >> 64 * (step - 1)) - 1)
        return self.from_digits(digits)

    def literal(self, value: int) -> str:
        """An element as a formula spells it."""
        parts = [value // self.radix**i % self.radix for i in range(self.parts)]
        if self.characteristic != 2:
            return str(parts)
        bits = 8 * ((self.degree // self.parts + 7) // 8)
        return hex(sum(part << bits * i for i, part in enumerate(parts)))
