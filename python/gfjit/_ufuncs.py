"""The operators and NumPy's ufuncs, with galois's rules for their operands."""

from __future__ import annotations

import functools
import math
import numbers
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ._arithmetic import ADD, DIVIDE, EXPONENTS, MULTIPLY, NEGATE, SUBTRACT
from ._array import Axis, Element, FieldArray, wrap
from ._conversion import check_not_foreign, check_store, common_field, integers_of, refusal
from ._layout import Array

if TYPE_CHECKING:
    from ._field import Field

_PROGRAMS = {
    "add": ADD,
    "subtract": SUBTRACT,
    "multiply": MULTIPLY,
    "divide": DIVIDE,
    "negative": NEGATE,
}
_COMPARISONS = {"equal", "not_equal", "less", "less_equal", "greater", "greater_equal"}
_NAMES = {*_PROGRAMS, *EXPONENTS, *_COMPARISONS, "power", "sqrt", "matmul"}
_OPERANDS = (FieldArray, numbers.Number, np.ndarray, np.bool_, list, tuple)


def name_of(ufunc: np.ufunc) -> str:
    return "divide" if ufunc is np.floor_divide else ufunc.__name__


def field_of(operands: Sequence[Any]) -> Field:
    return functools.reduce(common_field, [a.field for a in operands if isinstance(a, FieldArray)])


def plain_integers(operand: Any) -> Array:
    check_not_foreign(operand)
    if isinstance(operand, list | tuple) and any(isinstance(a, FieldArray) for a in operand):
        raise TypeError("a list of elements is no operand; make an array of it with F(a) first")
    return integers_of(operand)


def _cells_of(field: Field, name: str, operand: Any) -> Array:
    if isinstance(operand, FieldArray):
        return operand._cells
    integers = plain_integers(operand)
    if name != "multiply":
        hint = "a ** -1 is the inverse, and " if name == "divide" else ""
        raise TypeError(
            f"cannot {name} an element of {field.name} and an integer; {hint}F(n) is the element "
            "whose integer is n"
        )
    # n * a is a added to itself n times.
    p = field.characteristic
    kind = np.dtype(object if p >> 63 or integers.dtype.kind == "O" else integers.dtype.kind + "8")
    return field._layout.encode(np.asarray(integers.astype(kind) % kind.type(p), kind))


def _compared(operand: Any) -> Any:
    if isinstance(operand, FieldArray):
        return operand.__array__()
    # A small integer keeps the other side's type, and so spares a conversion.
    return operand if type(operand) is int and 0 <= operand < 256 else plain_integers(operand)


def _compare(name: str, field: Field, operands: Sequence[Any]) -> Any:
    layout = field._layout
    if name in ("equal", "not_equal") and not layout.is_integer:
        # Words spare the conversion to Python's integers.
        sides = [field(x) if type(x) is int and 0 <= x < layout.order else x for x in operands]
        if all(isinstance(x, FieldArray) for x in sides):
            differs = (sides[0].words != sides[1].words).any(-1)
            return differs if name == "not_equal" else ~differs
    return getattr(np, name)(*map(_compared, operands))


def _matmul(field: Field, a: Any, b: Any) -> Array:
    if not (isinstance(a, FieldArray) and isinstance(b, FieldArray)):
        raise TypeError("both operands of @ must be field arrays; convert the other with F(a)")
    if not (a.ndim and b.ndim) or a.shape[-1] != b.shape[-min(b.ndim, 2)]:
        raise ValueError(f"the shapes {a.shape} and {b.shape} do not fit a matrix product")
    left = a._cells if a.ndim > 1 else a._cells[np.newaxis]
    right = b._cells if b.ndim > 1 else b._cells[:, np.newaxis]
    product = field._arithmetic.matmul(left, right, not field._hides_elements)
    return product.squeeze(tuple(axis for axis, x in ((-2, a), (-1, b)) if x.ndim == 1))


def _power(field: Field, a: Any, exponent: Any, out: Array | None) -> Array:
    if not isinstance(a, FieldArray) or isinstance(exponent, FieldArray):
        raise TypeError("an exponent is an integer, not a field's element")
    if type(exponent) is not int:
        exponents = plain_integers(exponent)
        if exponents.ndim:
            return field._arithmetic.powers(a._cells, exponents)
        exponent = int(exponents)
    if type(a) is not Element:
        return field._arithmetic.power(a._cells, exponent, out)
    count = field._arithmetic.least_exponent(exponent)
    if count < 0:
        field._arithmetic.check_divisor(a._cells)
        count %= field.order - 1
    return a._long_power(count.to_bytes(-(-field.order.bit_length() // 64) * 8, "little"))._cells


def _compute(name: str, field: Field, operands: Sequence[Any], out: Array | None) -> Array:
    if name in _PROGRAMS:
        cells = [_cells_of(field, name, operand) for operand in operands]
        if name == "divide":
            field._arithmetic.check_divisor(cells[1])
        return field._arithmetic.apply(_PROGRAMS[name], *cells, out=out)
    if name == "sqrt":
        return field._arithmetic.square_root(operands[0]._cells)
    if name == "matmul":
        return _matmul(field, *operands)
    return _power(field, operands[0], EXPONENTS[name] if name in EXPONENTS else operands[1], out)


def _deliver(field: Field, result: Array, out: Any, broadcasts: bool) -> FieldArray:
    if out is None:
        return wrap(field, result)
    if not broadcasts and result.shape != out.shape:
        raise ValueError(f"a result of shape {result.shape} does not fit an array of {out.shape}")
    if result is not out._cells:
        np.copyto(out._cells, result)
    return out  # type: ignore[no-any-return]


def _checked_out(field: Field, out: Any) -> Array | None:
    if out is None:
        return None
    if type(out) is not FieldArray:
        raise TypeError(f"the result can go only into an array of {field.name} that has an axis")
    check_store(out.field, field)
    return out._cells


def call(name: str, operands: Sequence[Any], out: Any = None) -> Any:
    for operand in operands:
        if not isinstance(operand, _OPERANDS):
            if name == "multiply" and isinstance(operand, str | bytes):
                raise refusal(operand)  # or else Python would repeat it
            return NotImplemented
    field = field_of(operands)
    if name in _COMPARISONS:
        return _compare(name, field, operands)
    result = _compute(name, field, operands, _checked_out(field, out))
    return _deliver(field, result, out, broadcasts=name != "matmul")


def reduce(name: str, a: FieldArray, axis: Axis, keepdims: bool = False) -> FieldArray:
    axes = tuple(range(a.ndim)) if axis is None else axis if isinstance(axis, tuple) else (axis,)
    moved = np.moveaxis(a._cells, axes, range(len(axes)))
    rows = moved.reshape(math.prod(moved.shape[: len(axes)]), *moved.shape[len(axes) :])
    arithmetic = a.field._arithmetic
    if name in ("add", "multiply"):
        result = arithmetic.reduce(_PROGRAMS[name], rows)
    elif len(rows) == 0:
        raise ValueError(f"cannot reduce no elements by {name}")
    else:
        rest = arithmetic.reduce(ADD if name == "subtract" else MULTIPLY, rows[1:])
        result = _compute(name, a.field, [wrap(a.field, rows[0, ...]), wrap(a.field, rest)], None)
    return wrap(a.field, np.expand_dims(result, axes) if keepdims else result)


def accumulate(name: str, a: FieldArray, axis: int | None) -> FieldArray:
    cells = np.moveaxis(a._cells.reshape(-1) if axis is None else a._cells, axis or 0, 0)
    arithmetic = a.field._arithmetic
    if name in ("subtract", "divide"):
        rest = (
            arithmetic.power(cells[1:], -1)
            if name == "divide"
            else arithmetic.apply(NEGATE, cells[1:])
        )
        cells = np.concatenate([cells[:1], rest])
    result = arithmetic.accumulate(ADD if name in ("add", "subtract") else MULTIPLY, cells)
    return wrap(a.field, np.moveaxis(result, 0, axis or 0))


def dispatch(ufunc: np.ufunc, method: str, inputs: Sequence[Any], options: dict[str, Any]) -> Any:
    name = name_of(ufunc)
    a = inputs[0]
    if method == "__call__" and name in _NAMES and not options:
        return call(name, inputs)
    (out,) = options.pop("out", (None,)) if ufunc.nout == 1 else (None,)
    folds = method in ("reduce", "accumulate") and name in _PROGRAMS
    if name not in _NAMES or not (folds or method in ("__call__", "outer")):
        called = ufunc.__name__ + ("" if method == "__call__" else "." + method)
        raise TypeError(
            f"numpy.{called} does not work on a field array; numpy.asarray(a) gives its integers"
        )
    axis = options.pop("axis", 0) if folds else 0
    keepdims = options.pop("keepdims", False) if method == "reduce" else False
    if options.get("dtype") is None:
        options.pop("dtype", None)
    if options or (out is not None and name in _COMPARISONS):
        raise TypeError(f"numpy.{name} takes no {next(iter(options), 'out')!r} with a field array")
    if not any(isinstance(x, FieldArray) for x in inputs):
        raise TypeError("the operands of a result in a field must be in that field")
    if folds:
        _checked_out(a.field, out)
        result = (
            reduce(name, a, axis, keepdims) if method == "reduce" else accumulate(name, a, axis)
        )
        return _deliver(a.field, result._cells, out, broadcasts=False)
    if method == "outer":
        left = a if isinstance(a, FieldArray) else plain_integers(a)
        inputs = (left[(..., *[np.newaxis] * np.ndim(inputs[1]))], inputs[1])
    return call(name, inputs, out)
