"""From what a user gives to integers and cells, with a clear refusal of all else."""

from __future__ import annotations

import itertools
import operator
import re
from typing import TYPE_CHECKING, Any

import numpy as np

from ._array import FieldArray
from ._layout import Array

if TYPE_CHECKING:
    from ._field import Field

_TERM = re.compile(r"(?:([0-9]+)\*?)??(?:([xaα])(?:(?:\^|\*\*)([0-9]{1,4}))?)|([0-9]+)")  # noqa: RUF001


def common_field(first: Field, second: Field) -> Field:
    """Two plans of one field may mix. The result keeps constant time if either asked for it."""
    if first is not second and first != second:
        raise TypeError(
            f"cannot mix elements of {first!r} and {second!r}; to take the same integers as "
            "elements of another field F, write F(numpy.asarray(a))"
        )
    return second if second._hides_elements and not first._hides_elements else first


def check_store(into: Field, source: Field) -> None:
    """An array cannot change its field, so a secret stored in it would lose its constant time."""
    if common_field(into, source) is not into:
        raise TypeError(
            "cannot store elements of a constant-time field in an array of one that is not; "
            "convert one side with F(a) first"
        )


def check_not_foreign(value: object) -> None:
    # Such as galois's array, whose integers may stand for other elements, and are no counts.
    if hasattr(type(value), "irreducible_poly"):
        raise TypeError("cannot mix in another library's field array; convert it with F(a) first")


def refusal(value: object) -> TypeError:
    kind = value.dtype.name if isinstance(value, np.ndarray) else type(value).__name__
    if kind.startswith(("float", "complex")):
        return TypeError(f"a finite field takes integers, and this is a {kind}")
    if isinstance(value, bytes | bytearray):
        return TypeError("bytes are no element; use numpy.frombuffer or int.from_bytes first")
    return TypeError(f"a finite field takes integers, not {kind}")


def _integer(value: Any) -> int:
    if isinstance(value, FieldArray):
        raise TypeError("an integer is needed here, not a field's element; int(a) gives its own")
    try:
        return int(value) if isinstance(value, np.bool_) else operator.index(value)
    except TypeError:
        raise refusal(value) from None


def integers_of(value: Any) -> Array:
    """An array of some integer type, or of Python's integers. It may be `value` itself."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        if value.dtype.kind not in "iub":
            raise refusal(value)
        return np.asarray(value, np.uint8 if value.dtype.kind == "b" else None)
    # Left to itself, NumPy would make floats of some large integers.
    objects = np.array(value, object)
    return np.array([_integer(item) for item in objects.flat], object).reshape(objects.shape)


def _polynomial(field: Field, text: str) -> int:
    coefficients: dict[int, int] = {}
    p = field.characteristic
    for sign, term in re.findall(r"([+-]?)([^+-]+|$)", "".join(text.split()))[:-1] or [("", "")]:
        match = _TERM.fullmatch(term)
        if not match:
            raise ValueError(f"{text[:40]!r} is no polynomial such as 'x^2 + 1'")
        power = int(match[3] or 1) if match[2] else 0
        factor = int(match[1] or match[4] or 1)
        if power >= field.degree or factor >= p or power in coefficients:
            raise ValueError(f"the term {term!r} is out of range in {field.name}, or is repeated")
        coefficients[power] = -factor % p if sign == "-" else factor
    return sum(factor * p**power for power, factor in coefficients.items())


def _cells_of_sequence(field: Field, items: list[Any]) -> Array:
    shape = [len(items)]
    kinds = set(map(type, items))
    while kinds and kinds <= {list, tuple}:
        if len(set(map(len, items))) > 1 or len(shape) > 64:
            raise ValueError("the nested lists differ in length, or go too deep")
        shape.append(len(items[0]))
        items = list(itertools.chain.from_iterable(items))
        kinds = set(map(type, items))
    if kinds <= {int}:
        return field._layout.encode(np.array(items, object)).reshape(shape)
    rows = [cells_of(field, item, copy=None) for item in items]
    if len({row.shape for row in rows}) > 1:
        raise ValueError("the nested lists differ in length")
    return np.array(rows, field._layout.cell).reshape(*shape, *rows[0].shape)


def cells_of(field: Field, value: Any, copy: bool | None) -> Array:
    """`copy` is as in NumPy: always, never, or with None only where it must."""
    layout = field._layout
    if isinstance(value, FieldArray):
        common_field(field, value.field)
        return value._cells.copy() if copy else value._cells
    if copy is False:
        if not layout.is_integer:
            raise ValueError(
                f"an element of {field.name} takes {layout.words} words, so it cannot share an "
                "array of integers; use from_words"
            )
        return shared_cells(
            field, value[..., np.newaxis] if isinstance(value, np.ndarray) else value
        )
    if isinstance(value, str):
        return layout.constant(_polynomial(field, value))
    if isinstance(value, list | tuple | range):
        return _cells_of_sequence(field, list(value))
    if isinstance(value, np.ndarray) and value.dtype == object and value.size:
        return _cells_of_sequence(field, value.reshape(-1).tolist()).reshape(value.shape)
    return layout.encode(integers_of(value))


def stored_cells(field: Field, value: Any) -> Array:
    """The cells of a value that goes into one of the field's arrays."""
    check_not_foreign(value)
    if isinstance(value, FieldArray):
        check_store(field, value.field)
    return cells_of(field, value, copy=None)


def shared_cells(field: Field, words: object) -> Array:
    layout = field._layout
    if not isinstance(words, np.ndarray) or words.dtype != layout.digit:
        given = words.dtype if isinstance(words, np.ndarray) else type(words).__name__
        raise ValueError(
            f"{field.name} can share only a NumPy array of {layout.digit}, not {given}"
        )
    if words.shape[-1:] != (layout.words,):
        raise ValueError(f"the last axis must have the {layout.words} words of an element")
    if not words.flags.aligned or (
        layout.words > 1 and words.strides[-1] != words.itemsize and words.size
    ):
        raise ValueError("an array can be shared only if each element is aligned and in one piece")
    layout.check_digits(words)
    return layout.from_digits(np.asarray(words))
