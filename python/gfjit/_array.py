"""Arrays of a field's elements, and single elements."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike

from . import _core, _pickle
from ._arithmetic import EXPONENTS
from ._layout import Array

if TYPE_CHECKING:
    from ._field import Field

    Integers = int | np.integer[Any] | Array

Axis = int | tuple[int, ...] | None

_POWERS = {getattr(np, name): exponent for name, exponent in EXPONENTS.items()}


def wrap(field: Field, cells: Array | np.generic) -> FieldArray:
    """Takes the cells as they are. With no axis they are one element, as in NumPy."""
    return FieldArray(field, cells) if cells.ndim else Element(field, cells.tobytes())  # type: ignore[arg-type]


def _in_place(ufunc: np.ufunc) -> Callable[[FieldArray, Any], FieldArray]:
    def method(self: FieldArray, other: Any) -> FieldArray:
        if not self.ndim:
            return NotImplemented  # type: ignore[no-any-return]
        return _ufuncs.call(ufunc.__name__, (self, other), self)  # type: ignore[no-any-return]

    return method


def _comparison(ufunc: np.ufunc) -> Callable[[FieldArray, object], Any]:
    return lambda self, other: _ufuncs.call(ufunc.__name__, (self, other))


def _of_cells(name: str) -> Callable[..., FieldArray]:
    def method(self: FieldArray, *arguments: Any, **options: Any) -> FieldArray:
        return wrap(self.field, getattr(self._cells, name)(*arguments, **options))

    method.__name__ = name
    method.__doc__ = f"As numpy.ndarray.{name}."
    return method


class FieldArray(_core.Value):
    """An array of one field's elements, of any shape. Make one by calling the field: F([1, 2]).

    It indexes, broadcasts and computes as a NumPy array does, with the field's arithmetic.
    `numpy.asarray(a)` and `a.tolist()` give its elements as integers.
    """

    __slots__ = ("_cells",)

    def __init__(self, field: Field, cells: Array) -> None:
        super().__init__(field)
        self._cells = cells

    @property
    def shape(self) -> tuple[int, ...]:
        return self._cells.shape

    @property
    def ndim(self) -> int:
        return self._cells.ndim

    @property
    def size(self) -> int:
        return self._cells.size

    @property
    def dtype(self) -> np.dtype[Any]:
        """That of `numpy.asarray(a)`: an unsigned integer, or `object` above 64 bits."""
        return self.field._layout.integer

    @property
    def T(self) -> FieldArray:
        return wrap(self.field, self._cells.T)

    @property
    def words(self) -> Array:
        """The array's own memory, with a last axis of words. See Field.from_words."""
        return self.field._layout.digits(self._cells)

    copy = _of_cells("copy")
    diagonal = _of_cells("diagonal")
    flatten = _of_cells("flatten")
    ravel = _of_cells("ravel")
    repeat = _of_cells("repeat")
    reshape = _of_cells("reshape")
    squeeze = _of_cells("squeeze")
    swapaxes = _of_cells("swapaxes")
    take = _of_cells("take")
    transpose = _of_cells("transpose")

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("a single element has no length")
        return len(self._cells)

    def __iter__(self) -> Iterator[FieldArray]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, key: Any) -> FieldArray:
        return wrap(self.field, self._cells[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        self._cells[key] = _conversion.stored_cells(self.field, value)

    def __contains__(self, value: object) -> bool:
        return bool(np.any(self == value))

    def fill(self, value: Any) -> None:
        self[...] = value

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        integers = self.field._layout.decode(self._cells)
        is_own = integers is self._cells
        if dtype is not None and np.dtype(dtype) != integers.dtype:
            integers, is_own = integers.astype(dtype), False
        if copy is False and not is_own:
            raise ValueError(f"these integers of {self.field.name} cannot be had without a copy")
        return integers.copy() if copy and is_own else integers

    def view(self, type: type[Array] = np.ndarray) -> Array:
        """The integers, as `numpy.asarray(a)` gives them."""
        if type is not np.ndarray:
            raise TypeError("a field array has only the view numpy.ndarray; see also its words")
        return self.__array__().view(type)

    def tobytes(self) -> bytes:
        """The bytes of its words, in C order."""
        return self._cells.tobytes()

    def tolist(self) -> Any:
        """The elements as Python's integers, in nested lists."""
        return self.__array__().tolist()

    def item(self, *index: SupportsIndex) -> int:
        """One element as a Python integer."""
        cell = self._cells.item(*index)
        return cell if isinstance(cell, int) else self.field._layout.decode_one(cell)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def any(self, axis: Axis = None) -> Any:
        """Whether any element is not 0."""
        return np.any(self != 0, axis)

    def all(self, axis: Axis = None) -> Any:
        """Whether no element is 0."""
        return np.all(self != 0, axis)

    def nonzero(self) -> tuple[Array, ...]:
        return np.nonzero(self != 0)

    def _printed(self, **options: Any) -> str:
        cells = self._cells
        settings = np.get_printoptions()
        if cells.size > settings["threshold"]:
            # Only the edges are printed, so only they are converted.
            edge = settings["edgeitems"]
            kept = [
                np.r_[: edge + 1, n - edge : n] if n > 2 * edge else np.r_[:n] for n in cells.shape
            ]
            cells, options["threshold"] = cells[np.ix_(*kept)], 0
        return np.array2string(self.field._layout.decode(cells), **options)

    def __repr__(self) -> str:
        return f"GF({self._printed(separator=', ', prefix='GF(')}, order={self.field.name[3:-1]})"

    def __str__(self) -> str:
        return self._printed()

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickle.array, (_pickle.VERSION, self.field, self.shape, self.tobytes())

    def __copy__(self) -> FieldArray:
        return self.copy()

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return _ufuncs.dispatch(ufunc, method, inputs, options)

    def __array_function__(
        self,
        function: Callable[..., Any],
        types: object,
        arguments: Sequence[Any],
        options: Mapping[str, Any],
    ) -> Any:
        return _functions.dispatch(self.field, function, arguments, options)

    def _operate(self, ufunc: str, *operands: Any) -> Any:
        """The operators of the base class end here, unless they have single elements."""
        return _ufuncs.call(ufunc, operands)

    if TYPE_CHECKING:

        def __add__(self, other: FieldArray) -> FieldArray: ...
        def __sub__(self, other: FieldArray) -> FieldArray: ...
        def __mul__(self, other: FieldArray | Integers) -> FieldArray: ...
        def __rmul__(self, other: Integers) -> FieldArray: ...
        def __truediv__(self, other: FieldArray) -> FieldArray: ...
        def __floordiv__(self, other: FieldArray) -> FieldArray: ...
        def __pow__(self, exponent: Integers) -> FieldArray: ...
        def __neg__(self) -> FieldArray: ...
        # Only an Element has this, but a type cannot tell which results are one.
        def __index__(self) -> int: ...

    def __pos__(self) -> FieldArray:
        return self.copy()

    def __matmul__(self, other: FieldArray) -> FieldArray:
        return _ufuncs.call("matmul", (self, other))  # type: ignore[no-any-return]

    __iadd__ = _in_place(np.add)
    __isub__ = _in_place(np.subtract)
    __imul__ = _in_place(np.multiply)
    __itruediv__ = __ifloordiv__ = _in_place(np.divide)
    __ipow__ = _in_place(np.power)
    __imatmul__ = _in_place(np.matmul)
    __eq__ = _comparison(np.equal)
    __ne__ = _comparison(np.not_equal)
    __lt__ = _comparison(np.less)
    __le__ = _comparison(np.less_equal)
    __gt__ = _comparison(np.greater)
    __ge__ = _comparison(np.greater_equal)
    __hash__: Any = None

    def sum(self, axis: Axis = None, *, keepdims: bool = False) -> FieldArray:
        """The sum in the field, of all elements or along axes."""
        return _ufuncs.reduce("add", self, axis, keepdims)

    def prod(self, axis: Axis = None, *, keepdims: bool = False) -> FieldArray:
        """The product in the field, of all elements or along axes."""
        return _ufuncs.reduce("multiply", self, axis, keepdims)

    def cumsum(self, axis: int | None = None) -> FieldArray:
        """The running sums in the field."""
        return _ufuncs.accumulate("add", self, axis)

    def cumprod(self, axis: int | None = None) -> FieldArray:
        """The running products in the field."""
        return _ufuncs.accumulate("multiply", self, axis)

    def dot(self, other: FieldArray) -> FieldArray:
        """As numpy.dot, in the field."""
        return _functions.dot(self, other)

    def trace(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> FieldArray:
        """The sum along a diagonal. For the trace of each element, see `field_trace`."""
        return self.diagonal(offset, axis1, axis2).sum(-1)

    def _in_prime_field(self, residues: Array) -> Any:
        if self.field.characteristic == 2:
            return residues.astype(np.uint8)[()]
        return self.field.prime_subfield(residues)

    def field_trace(self) -> Any:
        """Each element's trace in GF(p). For p = 2 it is a NumPy array of 0 and 1."""
        return self._in_prime_field(self.field._arithmetic.to_prime_field(self._cells, True))

    def field_norm(self) -> Any:
        """Each element's norm in GF(p). For p = 2 it is a NumPy array of 0 and 1."""
        return self._in_prime_field(self.field._arithmetic.to_prime_field(self._cells, False))

    def vector(self) -> Any:
        """The coefficients along a new last axis, highest first, typed as the trace is."""
        layout = self.field._layout
        if layout.characteristic != 2:
            return self._in_prime_field(self.words[..., ::-1])
        bits = np.unpackbits(np.ascontiguousarray(self.words).view(np.uint8), -1, bitorder="little")
        parts = bits.reshape(*self.shape, layout.parts, bits.shape[-1] // layout.parts)
        return parts[..., : layout.degree // layout.parts].reshape(*self.shape, layout.degree)[
            ..., ::-1
        ]

    def is_square(self) -> Any:
        """Whether each element has a square root."""
        if self.field.characteristic == 2:
            return np.ones(self.shape, bool)[()]
        return self ** (self.field.order // 2) != self.field.characteristic - 1


class Element(FieldArray):
    """One element. As NumPy's scalars are, it is immutable and can be hashed."""

    __slots__ = ()

    def __init__(self, field: Field, cell: bytes) -> None:
        _core.Value.__init__(self, field, field._handle, cell)

    @property
    def _cells(self) -> Array:  # type: ignore[override]
        return self.field._layout.from_bytes(self._cell(), ())

    shape = ()
    ndim = 0
    size = 1

    def __setitem__(self, key: Any, value: Any) -> None:
        raise TypeError("a single element cannot be changed")

    def __index__(self) -> int:
        return self.field._layout.decode_one(self._cell())

    def __bool__(self) -> bool:
        return any(self._cell())

    def __hash__(self) -> int:
        return hash(self.__index__())

    def __eq__(self, other: object) -> Any:
        if type(other) is Element and other.field is self.field:
            return self._cell() == other._cell()
        if type(other) is int:
            return self.__index__() == other
        return _ufuncs.call("equal", (self, other))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc in _POWERS and method == "__call__" and not options:
            return self ** _POWERS[ufunc]
        return _ufuncs.dispatch(ufunc, method, inputs, options)

    def __format__(self, specification: str) -> str:
        return format(self.__index__(), specification)


# These use the two classes, and the classes use them only when they are called.
from . import _conversion, _functions, _ufuncs  # noqa: E402
