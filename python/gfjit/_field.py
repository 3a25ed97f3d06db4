"""Fields, and the ways to make their arrays."""

from __future__ import annotations

import functools
import operator
import os
import random
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from . import _core, _moduli
from ._arithmetic import Arithmetic
from ._array import Element, FieldArray, wrap
from ._conversion import cells_of, check_version, common_field, integers_of, shared_cells
from ._kernel import Kernel, trace_function
from ._layout import Array
from ._options import Chain, Names, chain_of, native_options, size_of
from ._plan import Plan, Tradeoff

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
    ) -> Field:
        self._handle = handle
        self._arithmetic = Arithmetic(handle)
        self._layout = self._arithmetic.layout
        self._options = {**options, "quadratic": 0, "require_profile": 0}  # the name has the first
        self._chain = chain
        self._hides_elements = bool(options["constant_time"])
        return self

    @property
    def name(self) -> str:
        """As "GF(2^8)"."""
        return self._layout.name

    @property
    def characteristic(self) -> int:
        return self._layout.characteristic

    @property
    def degree(self) -> int:
        """Over GF(p)."""
        return self._layout.degree

    @property
    def order(self) -> int:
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
        return _moduli.polynomial_text(list(map(int, plan.get("coefficients", coefficients))))

    @property
    def prime_subfield(self) -> Field:
        """GF(p), for an odd p."""
        if self.is_prime_field:
            return self
        return GF(self.characteristic, constant_time=self._hides_elements)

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
        return wrap(self, np.zeros(_shape_of(shape), self._layout.cell))

    def Ones(self, shape: Shape) -> FieldArray:
        return wrap(self, self._layout.constant(1, _shape_of(shape)))

    def Identity(self, size: int) -> FieldArray:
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

        They come from NumPy's generator, so they are no keys.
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
            texts.append((own, formula.formula() if isinstance(formula, Kernel) else formula))
        command = f"{self!r}.export(..., {name!r}), from Python"
        self._handle.export(os.fsencode(folder), name, texts, bits, command)

    def __instancecheck__(self, value: object) -> bool:
        """So that `isinstance(a, F)` works, as it does with galois's classes."""
        return isinstance(value, FieldArray) and value.field == self

    def __eq__(self, other: object) -> bool:
        """Whether their elements mean the same, whatever their plans."""
        return isinstance(other, Field) and self._handle.name == other._handle.name

    def __hash__(self) -> int:
        return hash(self._handle.name)

    def __repr__(self) -> str:
        return f"gfjit.Field({self._handle.name!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return unpickle_field, (1, self._handle.name, tuple(self._options.items()), self._chain)

    def __deepcopy__(self, _: object) -> Field:
        return self


@functools.lru_cache(maxsize=32)
def unpickle_field(
    version: int, name: str, options: tuple[tuple[str, float], ...], chain: Chain | None
) -> Field:
    """A process plans a field once, however many arrays it receives."""
    check_version(version)
    return Field.__new__(Field)._adopt(
        _core.make_field(name, dict(options), None, chain), dict(options), chain
    )


class Frontier:
    """A sequence of Tradeoffs, by rising memory and falling time. See Field.frontier."""

    def __init__(self, field: Field) -> None:
        self._options = field._options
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
        return Field.__new__(Field)._adopt(handle, {**self._options, "budget": size}, None)

    def __repr__(self) -> str:
        rows = [f"{'table bytes':>12} {'predicted ns':>13} {'measured ns':>12}  plan"]
        for point in self:
            measured = "-" if point.measured_ns is None else f"{point.measured_ns:.1f}"
            rows.append(
                f"{point.table_bytes:12} {point.predicted_ns:13.1f} {measured:>12}  {point.outline}"
            )
        return "\n".join(rows)


@functools.lru_cache(maxsize=32)
def _known_field(name: str, options: tuple[tuple[str, Any], ...]) -> Field:
    return Field(name, **dict(options))


def GF(
    order: int, degree: int | None = None, /, *, irreducible_poly: Any = None, **options: Any
) -> Field:
    """The field that `galois.GF` makes of these arguments: GF(2**8), GF(2, 8) or GF(7).

    `irreducible_poly` is a text, an integer, a list of coefficients with the highest first, or a
    galois.Poly. Without it the modulus is the Conway polynomial, and if gfjit knows none for the
    order it raises LookupError. The other keywords are those of `Field`. A call with the same
    arguments as a recent one gives the same field at once.
    """
    p, m = (
        _moduli.prime_power(operator.index(order))
        if degree in (None, 1)
        else (operator.index(order), operator.index(degree))
    )
    name = _moduli.name_for(p, m, irreducible_poly)
    frozen = tuple(
        (key, tuple(value) if isinstance(value, list | set) else value)
        for key, value in sorted(options.items())
    )
    try:
        field = Field(name, **options) if "profile" in options else _known_field(name, frozen)
    except ValueError as fault:
        if name.startswith("conway") and "Conway" in str(fault):
            raise _moduli.no_default(p, m) from None
        raise
    if (field.characteristic, field.degree) != (p, m):
        raise ValueError(f"the order is {p}^{m}, but the modulus gives {field.name}")
    return field
