"""A field's operations on arrays of cells. Nearly all are formulas, compiled when first used."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import _core
from ._layout import Array, Layout

# A sum or a dot product of fewer terms costs more to call than to compute.
_LEAST_TERMS = 16
# Compiling a matrix pays once each of its entries meets so many bytes.
_LEAST_BYTES_FOR_MATRIX = 16 << 10
_MOST_MATRIX_ROWS = 256


class Program(NamedTuple):
    """A formula, less the choice of which inputs are arrays."""

    inputs: tuple[str, ...]
    outputs: tuple[tuple[str, str], ...]  # each one's keyword, "out" or "sum", and its name
    statements: str

    def text(self, uniforms: Sequence[bool]) -> str:
        kinds = ["uniform" if is_uniform else "in" for is_uniform in uniforms]
        operands = [*zip(kinds, self.inputs, strict=True), *self.outputs]
        return "; ".join(f"{kind} {name}" for kind, name in operands) + "\n" + self.statements


def program_of(expression: str, inputs: str = "ab", kind: str = "out") -> Program:
    return Program(tuple(inputs), ((kind, "y"),), f"y = {expression}")


ADD = program_of("a + b")
SUBTRACT = program_of("a - b")
MULTIPLY = program_of("a * b")
DIVIDE = program_of("a / b")
NEGATE = program_of("-a", "a")
_SQUARE_ROOT = program_of("sqrt(a)", "a")
_MULTIPLY_ADD = program_of("a*b + c", "abc")
_TOTAL = program_of("a", "a", "sum")
_DOT = program_of("a * b", "ab", "sum")
# NumPy's ufuncs that are powers.
EXPONENTS = {"positive": 1, "square": 2, "reciprocal": -1}


@functools.lru_cache(maxsize=64)
def _power_program(exponent: int) -> Program:
    return program_of(f"a^{exponent:#x}", "a")


def _broadcast(operands: Sequence[Array]) -> tuple[tuple[int, ...], list[Array], tuple[bool, ...]]:
    """Their common shape, each one packed, and which of them are uniforms."""
    shape = (
        np.broadcast(*operands).shape
        if len(operands) <= 32
        else np.broadcast_shapes(*(a.shape for a in operands))
    )
    count = math.prod(shape)
    inputs = [(a if a.size in (1, count) else np.broadcast_to(a, shape)).ravel() for a in operands]
    return shape, inputs, tuple(a.size != count for a in inputs)


def _can_take_result(out: Array, operands: Sequence[Array]) -> bool:
    """A kernel's output is one of its inputs, or is apart from them all."""
    return out.flags.c_contiguous and all(
        a.size == 1
        or not np.may_share_memory(out, a)
        or (a.ctypes.data == out.ctypes.data and a.size == out.size)
        for a in operands
    )


class Arithmetic:
    """Operands broadcast as NumPy's do, and a result is new unless it is asked to be in `out`."""

    def __init__(self, handle: _core.Handle) -> None:
        self.handle = handle
        self.layout = Layout(handle)

        # It holds no reference to `self`, so a field goes as soon as its last array does.
        @functools.lru_cache(maxsize=64)
        def formula(program: Program, uniforms: tuple[bool, ...]) -> _core.Formula:
            return _core.Formula(handle, program.text(uniforms))

        self.formula = formula

    def run(
        self, program: Program, operands: Sequence[Array], out: Array | None = None
    ) -> list[Array]:
        """One pass over the operands, in which each single element is a uniform."""
        shape = operands[0].shape if operands else ()
        inputs = [a.ravel() for a in operands if a.shape == shape]
        uniforms = (False,) * len(operands)
        if len(inputs) < len(operands):
            shape, inputs, uniforms = _broadcast(operands)
        if out is not None and out.shape == shape and _can_take_result(out, inputs):
            results = [out]
        else:
            results = [
                np.empty(shape if kind == "out" else (), self.layout.cell)
                for kind, _ in program.outputs
            ]
        outputs = [result.ravel() for result in results]
        self.formula(program, uniforms).run(outputs, inputs, math.prod(shape))
        return results

    def apply(self, program: Program, *operands: Array, out: Array | None = None) -> Array:
        return self.run(program, operands, out)[0]

    def check_divisor(self, a: Array) -> None:
        if self.handle.has_zero(a.ravel()):
            raise ZeroDivisionError(f"0 has no inverse in {self.layout.name}")

    def least_exponent(self, exponent: int) -> int:
        """One with the same sign and the same effect, even on 0."""
        size = (abs(exponent) - 1) % (self.layout.order - 1) + 1 if exponent else 0
        return size if exponent >= 0 else -size

    def power(self, a: Array, exponent: int, out: Array | None = None) -> Array:
        if exponent < 0:
            self.check_divisor(a)
        return self.run(_power_program(self.least_exponent(exponent)), (a,), out)[0]

    def powers(self, a: Array, exponents: Array) -> Array:
        """By squaring and multiplying, for all elements at once."""
        a, exponents = np.broadcast_arrays(a, exponents)
        shape = a.shape
        a, exponents = a.flatten(), exponents.reshape(-1)
        is_negative = exponents < 0
        a[is_negative] = self.power(a[is_negative], -1)
        if exponents.dtype == object:
            sizes = np.array([abs(self.least_exponent(e)) for e in exponents], object)
        else:
            sizes = exponents.astype(np.uint64)
            np.negative(sizes, out=sizes, where=is_negative)
        result = self.layout.constant(1, a.shape)
        one = sizes.dtype.type(1)
        while sizes.any():
            np.copyto(result, self.apply(MULTIPLY, result, a), where=(sizes & one).astype(bool))
            self.apply(MULTIPLY, a, a, out=a)
            sizes >>= one
        return result.reshape(shape)

    def square_root(self, a: Array) -> Array:
        if self.layout.characteristic == 2:
            return self.apply(_SQUARE_ROOT, a)
        roots = np.empty(a.shape, self.layout.cell)
        self.handle.square_roots(roots.reshape(-1), a.ravel())
        # As in galois, it is the one with the lesser integer.
        others = self.apply(NEGATE, roots)
        return np.where(self.layout.decode(roots) <= self.layout.decode(others), roots, others)

    def to_prime_field(self, a: Array, is_trace: bool) -> Array:
        residues = np.empty(a.shape, np.uint64)
        (self.handle.traces if is_trace else self.handle.norms)(residues.reshape(-1), a.ravel())
        return residues

    def _along_last_axis(self, program: Program, *operands: Array) -> Array:
        """The program's sum. The operands have one shape, and each last axis is packed."""
        *shape, count = operands[0].shape
        totals = np.empty((*shape, 1), self.layout.cell)
        self.formula(program, (False,) * len(operands)).run([totals], list(operands), count)
        return totals[..., 0]

    def reduce(self, program: Program, a: Array) -> Array:
        """Along the first axis, by ADD or MULTIPLY."""
        if len(a) == 0:
            return self.layout.constant(0 if program is ADD else 1, a.shape[1:])
        if program is ADD and len(a) >= _LEAST_TERMS and a.strides[0] == a.itemsize:
            return self._along_last_axis(_TOTAL, np.moveaxis(a, 0, -1))
        while len(a) > 1:
            half = len(a) // 2
            joined = self.apply(program, a[:half], a[half : 2 * half])
            if len(a) % 2:
                self.apply(program, joined[:1], a[-1:], out=joined[:1])
            a = joined
        return a[0, ...].copy()

    def accumulate(self, program: Program, a: Array) -> Array:
        """Along the first axis. Pairs go first, so it takes two operations for each element."""
        result = a.copy()
        if len(a) > 1:
            result[1::2] = self.accumulate(program, self.apply(program, a[:-1:2], a[1::2]))
            result[2::2] = self.apply(program, result[1:-1:2], a[2::2])
        return result

    def _words(self, matrix: Array) -> Array:
        return self.layout.digits(matrix).astype(np.uint64, order="C")

    def matmul(self, a: Array, b: Array, is_public: bool) -> Array:
        """Each has at least two axes. Only a public matrix may become part of the code."""
        (rows, terms), columns = a.shape[-2:], b.shape[-1]
        shape = (*np.broadcast_shapes(a.shape[:-2], b.shape[:-2]), rows, columns)
        if (
            is_public
            and len(shape) == 2
            and 0 < min(rows, terms) <= max(rows, terms) <= _MOST_MATRIX_ROWS
            and columns * b.itemsize >= _LEAST_BYTES_FOR_MATRIX
            and a.size * self.layout.words <= _MOST_MATRIX_ROWS**2
        ):
            result = np.empty(shape, self.layout.cell)
            formula = _core.Formula(self.handle, self._words(a), rows, terms)
            formula.run(list(result), [row.ravel() for row in b], columns)
            return result
        if terms < _LEAST_TERMS < columns:
            result = np.zeros(shape, self.layout.cell)
            b = np.ascontiguousarray(b)
            for k in range(terms):
                factors = np.broadcast_to(a[..., k : k + 1], (*shape[:-1], 1))
                inputs = [np.broadcast_to(b[..., k : k + 1, :], shape), factors, result]
                self.formula(_MULTIPLY_ADD, (False, True, False)).run([result], inputs, columns)
            return result
        lefts = np.ascontiguousarray(a)[..., :, np.newaxis, :]
        rights = np.ascontiguousarray(b.swapaxes(-1, -2))[..., np.newaxis, :, :]
        whole = (*shape, terms)
        return self._along_last_axis(
            _DOT, np.broadcast_to(lefts, whole), np.broadcast_to(rights, whole)
        )

    def invert_matrix(self, a: Array) -> Array:
        if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
            raise np.linalg.LinAlgError(f"an array of shape {a.shape} is no square matrix")
        words = self._words(a)
        try:
            for index in np.ndindex(a.shape[:-2] if a.size else 0):
                self.handle.invert_matrix(words[index], a.shape[-1])
        except ArithmeticError as fault:
            raise np.linalg.LinAlgError(str(fault)) from None
        return self.layout.from_digits(words.astype(self.layout.digit))
