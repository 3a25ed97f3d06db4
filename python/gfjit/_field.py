"""Fields, and the ways to make their arrays."""

from __future__ import annotations

import operator
import os
import random
import warnings
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

import gfjit

from . import _core, _pickle
from ._arithmetic import Arithmetic
from ._array import Element, FieldArray, wrap
from ._conversion import cells_of, common_field, integers_of, shared_cells
from ._frontier import Frontier
from ._kernel import Kernel, trace_function
from ._layout import Array
from ._options import Chain, Names, chain_of, native_options, whole
from ._plan import Plan
from ._polynomials import polynomial_text

Path = str | os.PathLike[str]
Shape = int | Sequence[int]


def _shape_of(shape: Shape) -> tuple[int, ...]:
    return (
        tuple(map(operator.index, shape))
        if isinstance(shape, Sequence)
        else (operator.index(shape),)
    )


class Field:
    """A finite field, planned and compiled for this machine. Call it to make elements and arrays.

    `name` is any of the C library's: "aes", "B-233", "x^233 + x^74 + 1", "GF(7)" or "babybear^4".
    To get the field that galois means by an order, use `GF`.

    The keywords are the flags of the gfjit command:

    - `budget`: the most memory for tables, in bytes or as "64K".
    - `constant_time`: no branch or address in a kernel depends on an element.
    - `effort`: "estimate", "measure" or "thorough"; `time_limit_ms` cuts the timing short.
    - `price`: the nanoseconds that each KiB of tables must save.
    - `huge_pages`, `max_isa` and `disable`: what the code may use.
    - `operations`: those to tune beside inversion, such as "sqrt,arrays".
    - `quadratic`: work in the field's quadratic extension.
    - `chain`: an inversion chain of your own, as "2,3,6*,7".
    - `profile`: a file from `save_profile`. If it does not fit, a warning says why and the field is
      planned afresh, or with `require_profile` a ValueError does.
    """

    # An element that a user stored on its field would be a cycle that the collector cannot see.
    __slots__ = (
        "__weakref__",
        "_arithmetic",
        "_handle",
        "_hides_elements",
        "_key",
        "_layout",
        "_options",
    )

    # By the arguments of its pickle, so that an array which comes back finds its own field.
    _alive: ClassVar[weakref.WeakValueDictionary[object, Field]] = weakref.WeakValueDictionary()

    def __init__(
        self,
        name: str,
        *,
        budget: int | str = 4 << 20,
        constant_time: bool = False,
        effort: str = "measure",
        time_limit_ms: int = 0,
        price: float = 0,
        huge_pages: str = "auto",
        max_isa: str = "best",
        disable: Names = (),
        operations: Names = (),
        quadratic: bool = False,
        chain: str | Sequence[int | str] | None = None,
        profile: Path | None = None,
        require_profile: bool = False,
    ) -> None:
        if not isinstance(name, str):
            raise TypeError(
                f"a field's name is a str, not {type(name).__name__}; for an order, use gfjit.GF"
            )
        if chain is not None and profile is not None:
            raise ValueError("a saved profile has a chain of its own, so give only one of them")
        options = native_options(
            budget=budget,
            constant_time=constant_time,
            effort=effort,
            time_limit_ms=time_limit_ms,
            price=price,
            huge_pages=huge_pages,
            max_isa=max_isa,
            disable=disable,
            operations=operations,
            quadratic=quadratic,
            require_profile=require_profile,
        )
        steps = None if chain is None else chain_of(chain)
        path = None if profile is None else os.fsencode(profile)
        self._adopt(_core.make_field(name, options, path, steps), options, steps)
        if reason := self._handle.unused_profile_reason():
            warnings.warn(f"planned afresh, since {reason}", RuntimeWarning, stacklevel=2)

    def _adopt(
        self, handle: _core.Handle, options: Mapping[str, float], chain: Chain | None
    ) -> None:
        self._handle = handle
        self._arithmetic = Arithmetic(handle)
        self._layout = self._arithmetic.layout
        self._options = {**options, "quadratic": 0, "require_profile": 0}  # the name has the first
        self._hides_elements = bool(options["constant_time"])
        self._key = (handle.name, tuple(self._options.items()), chain)
        self._alive[self._key] = self

    @staticmethod
    def _around(handle: _core.Handle, options: Mapping[str, float], chain: Chain | None) -> Field:
        field = Field.__new__(Field)
        field._adopt(handle, options, chain)
        return field

    @property
    def name(self) -> str:
        """As "GF(2^8)"."""
        return self._layout.name

    @property
    def characteristic(self) -> int:
        """The p of GF(p^m)."""
        return self._layout.characteristic

    @property
    def degree(self) -> int:
        """Over GF(p)."""
        return self._layout.degree

    @property
    def order(self) -> int:
        """The number of elements."""
        return self._layout.order

    @property
    def is_prime_field(self) -> bool:
        return self.degree == 1

    @property
    def is_extension_field(self) -> bool:
        return self.degree > 1

    @property
    def irreducible_poly(self) -> str:
        """The modulus, as galois prints it. For a quadratic step, it is that of the base field."""
        plan = self.plan.as_dict()
        coefficients = [0] * (plan["modulus"][0] + 1)
        for exponent in plan["modulus"]:
            coefficients[exponent] = 1
        if "w" in plan:
            coefficients[0] = self.characteristic - int(plan["w"])
        return polynomial_text(list(map(int, plan.get("coefficients", coefficients))))

    @property
    def prime_subfield(self) -> Field:
        """GF(p), for an odd p."""
        if self.is_prime_field:
            return self
        return gfjit.GF(self.characteristic, constant_time=self._hides_elements)

    @property
    def dtypes(self) -> list[type]:
        """The one type of `numpy.asarray(a)`, in a list as galois has it."""
        return [self._layout.integer.type]

    @property
    def elements(self) -> FieldArray:
        """All of them, in the order of their integers."""
        return self.Range(0, self.order)

    @property
    def units(self) -> FieldArray:
        """All elements but 0."""
        return self.Range(1, self.order)

    @property
    def is_constant_time(self) -> bool:
        """Whether no branch or address in the field's kernels depends on an element."""
        return self._handle.is_constant_time

    @property
    def plan(self) -> Plan:
        """How the field inverts, and why."""
        return Plan(self._handle)

    def __call__(self, x: Any, *, copy: bool | None = True) -> FieldArray:
        """An element or an array, from integers, nested lists, a NumPy array or "x^2 + 1".

        It checks the values and copies them. With `copy=False` it shares the memory of a NumPy
        array, whose type must be `dtypes[0]`; for elements of several words, see `from_words`.
        """
        if type(x) is int:
            return Element(self, self._layout.encode_one(x))
        if copy is False and isinstance(x, np.ndarray) and not x.ndim:
            raise ValueError("a single element cannot share memory")
        return wrap(self, cells_of(self, x, copy))

    def from_words(self, words: Array, *, copy: bool = True) -> FieldArray:
        """An array from the C library's layout, with a last axis for each element's words.

        Those are unsigned integers of the narrowest type that the library takes for the field: the
        bits from the low word up, or over an odd prime the coefficients from the constant up. With
        `copy=False` the array shares their memory. `FieldArray.words` is the reverse.
        """
        if copy:
            integers = integers_of(words)
            if (
                integers.size
                and not 0
                <= int(integers.min())
                <= int(integers.max())
                <= np.iinfo(self._layout.digit).max
            ):
                raise ValueError(f"a word of {self.name} must fit {self._layout.digit}")
            words = np.array(integers, self._layout.digit, order="C")
        return wrap(self, shared_cells(self, words))

    def Zeros(self, shape: Shape) -> FieldArray:
        """An array of 0."""
        return wrap(self, np.zeros(_shape_of(shape), self._layout.cell))

    def Ones(self, shape: Shape) -> FieldArray:
        """An array of 1."""
        return wrap(self, self._layout.constant(1, _shape_of(shape)))

    def Identity(self, size: int) -> FieldArray:
        """The identity matrix."""
        return self(np.identity(size, np.uint8))

    def Range(self, start: int, stop: int, step: int = 1) -> FieldArray:
        """The elements whose integers are in that range."""
        integers = range(start, stop, step)
        if not integers:
            return self.Zeros(0)
        self._layout.check(integers[0], integers[-1])
        if (stop - start) // step >= 2**40:
            raise MemoryError("the range has too many elements to hold")
        return self(
            np.arange(start, stop, step) if max(start, stop, abs(step)) < 2**53 else integers
        )

    def Random(
        self,
        shape: Shape = (),
        low: int = 0,
        high: int | None = None,
        seed: int | np.random.Generator | None = None,
    ) -> FieldArray:
        """Uniform among the elements whose integers are from `low` to below `high`.

        They come from NumPy's generator, so do not use them as cryptographic keys.
        """
        shape = _shape_of(shape)
        low, high = operator.index(low), self.order if high is None else operator.index(high)
        if not 0 <= low < high <= self.order:
            raise ValueError(f"Random needs 0 <= low < high <= the order of {self.name}")
        rng = np.random.default_rng(seed)
        if self.order <= 2**64:
            return self(rng.integers(low, high, shape, self._layout.integer))
        if (low, high) == (0, self.order):
            return wrap(self, self._layout.random(shape, rng))
        wide = random.Random(rng.bytes(32))
        return self([wide.randrange(low, high) for _ in np.ndindex(shape)]).reshape(shape)

    def Vector(self, coefficients: Any) -> FieldArray:
        """The reverse of `FieldArray.vector`: the last axis has coefficients, highest first."""
        if isinstance(coefficients, FieldArray):
            common_field(self.prime_subfield, coefficients.field)
            coefficients = coefficients.__array__()
        digits = integers_of(coefficients)
        if digits.shape[-1:] != (self.degree,):
            raise ValueError(
                f"the last axis must have the {self.degree} coefficients of an element"
            )
        if digits.size and not 0 <= int(digits.min()) <= int(digits.max()) < self.characteristic:
            raise ValueError(f"a coefficient is out of range in GF({self.characteristic})")
        places = np.array(
            [self.characteristic**i for i in reversed(range(self.degree))], self._layout.integer
        )
        return self((digits.astype(places.dtype) * places).sum(-1, keepdims=True)[..., 0])

    def compile(self, function: Callable[..., Any]) -> Kernel:
        """Traces a function of elements into one formula, which makes one pass over its arrays.

        The function may use + - * / **, the matching ufuncs, and elements as constants. It returns
        a value or a tuple, and a value may be `x.sum()`. In it a / 0 is 0. It also serves as a
        decorator.
        """
        return trace_function(self, function)

    def save_profile(self, path: Path) -> None:
        """Saves the plan, so that a field with `profile=path` need not time this machine again."""
        self._handle.save_profile(os.fsencode(path))

    def frontier(self) -> Frontier:
        """The quickest plan for each amount of memory within the budget, in a binary field.

        It takes seconds, unless the field's effort is "estimate".
        """
        return Frontier(self)

    def export(
        self,
        folder: Path,
        name: str = "gf",
        formulas: Mapping[str, str | Kernel] | None = None,
        bits: int = 64,
    ) -> None:
        """Writes the kernels as C and assembly that need nothing of gfjit.

        Each formula is a text or a compiled function, whose arguments are then all arrays; see
        `Kernel.formula`. `bits` is the width of their integers.
        """
        texts = []
        for own, formula in (formulas or {}).items():
            if isinstance(formula, Kernel):
                common_field(self, formula.field)
            elif not isinstance(formula, str):
                raise TypeError(f"the formula {own!r} must be a text, or come from F.compile")
            texts.append((own, formula.formula() if isinstance(formula, Kernel) else formula))
        command = f"{self!r}.export(..., {name!r}), from Python"
        self._handle.export(os.fsencode(folder), name, texts, whole("bits", bits, 32), command)

    def __instancecheck__(self, value: object) -> bool:
        """So that `isinstance(a, F)` works, as it does with galois's classes."""
        return isinstance(value, FieldArray) and value.field == self

    def __eq__(self, other: object) -> bool:
        """Whether their elements mean the same, whatever their plans."""
        return isinstance(other, Field) and self._handle.name == other._handle.name

    def __hash__(self) -> int:
        return hash(self._handle.name)

    def __repr__(self) -> str:
        return f"gfjit.Field({self.name if self.is_prime_field else self._handle.name!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        self._alive[self._key] = self
        return _pickle.field, (_pickle.VERSION, *self._key)
