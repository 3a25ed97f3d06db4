"""NumPy's functions other than ufuncs. One that is not here is refused, since on the integers it
might give an answer that means nothing in the field."""

from __future__ import annotations

import inspect
import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ._array import Element, FieldArray, wrap
from ._conversion import stored_cells
from ._layout import Array
from ._ufuncs import field_of

if TYPE_CHECKING:
    from ._field import Field

Function = Callable[..., Any]


def _named(names: str) -> list[Function]:
    return [getattr(np, name) for name in names.split()]


# These only move elements, or add zeros. Each lists its parameters, as far as its last that takes
# elements, with "" for the others.
_MOVERS: dict[Function, tuple[str, ...]] = {
    **dict.fromkeys(
        _named(
            "array_split broadcast_to copy delete diag diagflat diagonal dsplit empty_like "
            "expand_dims flip fliplr flipud hsplit moveaxis ravel repeat reshape resize roll "
            "rot90 split squeeze swapaxes take take_along_axis tile transpose tril triu vsplit "
            "zeros_like atleast_1d atleast_2d atleast_3d"
        ),
        ("a",),
    ),
    np.append: ("arr", "values"),
    np.insert: ("arr", "", "values"),
    np.where: ("", "x", "y"),
    np.full_like: ("a", "fill_value"),
    np.copyto: ("dst", "src"),
    np.fill_diagonal: ("a", "val"),
    np.put: ("a", "", "v"),
}
_WRITERS = set(_named("copyto fill_diagonal put"))
_JOINERS = set(_named("concatenate stack hstack vstack dstack column_stack"))
_ABOUT_MEMORY = set(_named("shape ndim size shares_memory may_share_memory"))
_ABOUT_ZEROS = set(_named("any all nonzero flatnonzero argwhere count_nonzero"))
# These order or match the integers. The first give elements.
_SORTERS = set(_named("sort unique max min amax amin"))
_ABOUT_INTEGERS = set(_named("argsort argmax argmin array_equal array_equiv isin searchsorted"))


def _inner(a: FieldArray, b: FieldArray) -> FieldArray:
    if not (np.ndim(a) and np.ndim(b)):
        return a * b
    return dot(a, b if b.ndim == 1 else b.swapaxes(-1, -2))


def dot(a: FieldArray, b: FieldArray) -> FieldArray:
    if not (np.ndim(a) and np.ndim(b)):
        return a * b
    if np.ndim(b) <= 2:
        return a @ b
    columns = b.transpose(b.ndim - 2, *range(b.ndim - 2), b.ndim - 1)
    product = a @ columns.reshape(len(columns), math.prod(columns.shape[1:]))
    return product.reshape(*a.shape[:-1], *columns.shape[1:])


def _inverse(a: FieldArray) -> FieldArray:
    return wrap(a.field, a.field._arithmetic.invert_matrix(a._cells))


def _matrix_power(a: FieldArray, n: int) -> FieldArray:
    if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
        raise np.linalg.LinAlgError(f"an array of shape {a.shape} is no square matrix")
    base = _inverse(a) if n < 0 else a
    result = a.field.Zeros(a.shape) + a.field.Identity(a.shape[-1])
    for bit in f"{abs(n):b}":
        result = result @ result @ base if bit == "1" else result @ result
    return result


def _convolve(a: FieldArray, v: FieldArray) -> FieldArray:
    if not (
        isinstance(a, FieldArray)
        and isinstance(v, FieldArray)
        and a.ndim == v.ndim == 1
        and a.size
        and v.size
    ):
        raise ValueError("convolve takes two field arrays of one axis, and neither empty")
    short, long = sorted((a, v), key=len)
    result = field_of((a, v)).Zeros(len(a) + len(v) - 1)
    for i, factor in enumerate(short):
        result[i : i + len(long)] += factor * long
    return result


_ARITHMETIC: dict[Function, Function] = {
    np.sum: FieldArray.sum,
    np.prod: FieldArray.prod,
    np.cumsum: FieldArray.cumsum,
    np.cumprod: FieldArray.cumprod,
    np.trace: FieldArray.trace,
    np.ones_like: lambda a, shape=None: a.field.Ones(a.shape if shape is None else shape),
    np.dot: dot,
    np.inner: _inner,
    np.vdot: lambda a, b: np.ravel(a) @ np.ravel(b),
    np.outer: lambda a, b: np.multiply.outer(np.ravel(a), np.ravel(b)),
    np.convolve: _convolve,
    np.linalg.inv: _inverse,
    np.linalg.solve: lambda a, b: _inverse(a) @ b,
    np.linalg.matrix_power: _matrix_power,
}


def _compute(function: Function, arguments: Sequence[Any], options: Mapping[str, Any]) -> Any:
    """NumPy's function has more parameters than ours, and those may only be None."""
    ours = _ARITHMETIC[function]
    signature = inspect.signature(ours)
    given = {k: v for k, v in options.items() if v is not None or k in signature.parameters}
    try:
        bound = signature.bind(*arguments, **given)
    except TypeError:
        names = ", ".join(signature.parameters).replace("self", "a")
        raise TypeError(
            f"with a field array, numpy.{function.__name__} takes only ({names})"
        ) from None
    for name in bound.arguments.keys() & {"a", "b", "v"}:
        value = bound.arguments[name]
        if not isinstance(value, FieldArray) and np.ndim(value) and function is not np.outer:
            raise TypeError(
                f"numpy.{function.__name__} takes field arrays; convert each with F(a) first"
            )
    return ours(*arguments, **given)


def _wrapped(field: Field, result: Any) -> Any:
    if isinstance(result, list | tuple):
        return type(result)(_wrapped(field, part) for part in result)
    return result if result is None else wrap(field, result)


def _move(
    field: Field, function: Function, arguments: Sequence[Any], options: Mapping[str, Any]
) -> Any:
    def convert(value: Any, is_elements: bool) -> Any:
        if is_elements:
            return stored_cells(field, value)
        return value.__array__() if isinstance(value, FieldArray) else value

    if options.get("dtype") is not None or options.get("out") is not None:
        raise TypeError(f"numpy.{function.__name__} takes no dtype or out with a field array")
    if function in _JOINERS:
        field = field_of(arguments[0])
        parts: list[Array] = [convert(part, True) for part in arguments[0]]
        return wrap(field, function(parts, *arguments[1:], **options))
    names = _MOVERS[function]
    if function.__name__.startswith("atleast"):
        names *= len(arguments)
    if (
        names[0]
        and not (arguments and isinstance(arguments[0], FieldArray))
        and function not in (np.append, np.insert)
    ):
        raise TypeError(f"the first argument of numpy.{function.__name__} must be the field array")
    takes = [i < len(names) and names[i] != "" for i in range(len(arguments))]
    elements = [*itertools.compress(arguments, takes), *map(options.get, names)]
    if function in _WRITERS:
        if isinstance(arguments[0], Element):
            raise TypeError("a single element cannot be changed")
    elif any(isinstance(value, FieldArray) for value in elements):
        field = field_of(elements)
    else:
        # Only a condition or an index is in the field, so the result is not.
        takes, names = [False] * len(takes), ()
    named = {key: convert(value, key in names) for key, value in options.items()}
    result = function(*map(convert, arguments, takes), **named)
    if not names:
        return result
    if function is np.empty_like:
        result = np.zeros_like(result)  # its bytes might be no elements
    return _wrapped(field, result)


def dispatch(
    field: Field, function: Function, arguments: Sequence[Any], options: Mapping[str, Any]
) -> Any:
    def with_each(convert: Callable[[FieldArray], Any]) -> Any:
        def own(value: Any) -> Any:
            return convert(value) if isinstance(value, FieldArray) else value

        return function(*map(own, arguments), **{key: own(value) for key, value in options.items()})

    if function in _ARITHMETIC:
        return _compute(function, arguments, options)
    if function in _ABOUT_ZEROS or (function is np.where and len(arguments) == 1):
        return with_each(lambda a: a != 0)
    if function in _MOVERS or function in _JOINERS:
        return _move(field, function, arguments, options)
    if function in _ABOUT_MEMORY:
        return with_each(lambda a: a._cells)
    if function not in _SORTERS and function not in _ABOUT_INTEGERS:
        raise TypeError(
            f"numpy.{function.__name__} does not work on a field array; "
            "numpy.asarray(a) gives its integers"
        )
    field = field_of([*arguments, *options.values()])
    result = with_each(FieldArray.__array__)
    if function in _ABOUT_INTEGERS:
        return result
    return (field(result[0]), *result[1:]) if isinstance(result, tuple) else field(result)
