"""A Python function of elements, traced into one formula."""

from __future__ import annotations

import inspect
import numbers
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from . import _pickle
from ._arithmetic import EXPONENTS, Program
from ._array import Element, FieldArray, wrap
from ._conversion import common_field, refusal
from ._ufuncs import name_of

if TYPE_CHECKING:
    from ._field import Field

_SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
_RESERVED = {"in", "out", "sum", "uniform", "base", "frob", "sqrt"}


def _element_for(field: Field, value: Any) -> FieldArray:
    """Below p, an integer is the same as an element and as a multiple of 1."""
    if isinstance(value, FieldArray):
        common_field(field, value.field)
        return value
    if isinstance(value, np.ndarray | list | tuple):
        raise TypeError("a compiled function takes field arrays; convert this one with F(a)")
    if not isinstance(value, numbers.Integral):
        raise refusal(value)
    if abs(int(value)) >= field.characteristic:
        raise TypeError(
            f"in {field.name}, {value} could mean the element F({value}) or the multiple "
            f"{value} * F(1); write one of those"
        )
    return field(int(value) % field.characteristic)


class _Trace:
    def __init__(self, field: Field) -> None:
        self.field = field
        self.statements: list[str] = []

    def define(self, expression: str) -> _Symbol:
        name = f"t_{len(self.statements)}"
        self.statements.append(f"{name} = {expression}")
        return _Symbol(self, name)

    def inline(self, program: Program, arguments: Sequence[Any]) -> tuple[_Symbol, ...]:
        """The outputs of another compiled function, whose statements it copies under new names."""
        names = {"sqrt": "sqrt"}
        for name, value in zip(program.inputs, arguments, strict=True):
            names[name] = self.define(self.term(value)).name
        for statement in program.statements.splitlines():
            name, _, expression = statement.partition(" = ")
            renamed = re.sub(r"\b[A-Za-z]\w*", lambda match: names[match[0]], expression)
            names[name] = self.define(renamed).name
        return tuple(_Symbol(self, names[name], kind == "sum") for kind, name in program.outputs)

    def term(self, value: Any, is_factor: bool = False) -> str:
        if isinstance(value, _Symbol):
            if value.trace is not self:
                raise TypeError("this value belongs to another compiled function")
            if value.is_sum:
                raise TypeError("a compiled function can return a sum, but not compute with it")
            return value.name
        if is_factor and isinstance(value, numbers.Integral):
            value = int(value) % self.field.characteristic
        constant = _element_for(self.field, value)
        if not isinstance(constant, Element):
            raise TypeError("a constant must be one element; pass an array as an argument")
        return self.field._layout.literal(int(constant))

    def operate(self, name: str, a: Any, b: Any = None) -> _Symbol:
        if name in _SIGNS:
            is_factor = name == "multiply"
            return self.define(
                f"{self.term(a, is_factor)} {_SIGNS[name]} {self.term(b, is_factor)}"
            )
        if name == "negative":
            return self.define(f"-{self.term(a)}")
        if name == "sqrt" and self.field.characteristic == 2:
            return self.define(f"sqrt({self.term(a)})")
        if name != "power" and name not in EXPONENTS:
            raise TypeError(f"numpy.{name} cannot be compiled in {self.field.name}")
        exponent = EXPONENTS.get(name, b)
        if not isinstance(exponent, numbers.Integral):
            raise TypeError("in a compiled function, an exponent is a constant integer")
        return self.define(
            f"{self.term(a)}^{self.field._arithmetic.least_exponent(int(exponent)):#x}"
        )


def _operators(name: str) -> tuple[Callable[[_Symbol, Any], _Symbol], ...]:
    return (
        lambda self, other: self.trace.operate(name, self, other),
        lambda self, other: self.trace.operate(name, other, self),
    )


class _Symbol:
    """What a function gets in place of each argument, while it is traced."""

    def __init__(self, trace: _Trace, name: str, is_sum: bool = False) -> None:
        self.trace = trace
        self.name = name
        self.is_sum = is_sum

    __add__, __radd__ = _operators("add")
    __sub__, __rsub__ = _operators("subtract")
    __mul__, __rmul__ = _operators("multiply")
    __truediv__, __rtruediv__ = __floordiv__, __rfloordiv__ = _operators("divide")
    __pow__, __rpow__ = _operators("power")

    def __neg__(self) -> _Symbol:
        return self.trace.operate("negative", self)

    def __pos__(self) -> _Symbol:
        return self

    def sum(self, *arguments: object, **options: object) -> _Symbol:
        if any(value is not None for value in (*arguments, *options.values())):
            raise TypeError("in a compiled function, a sum is over all elements")
        return _Symbol(self.trace, self.trace.term(self), is_sum=True)

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any
    ) -> _Symbol:
        if method != "__call__" or options:
            raise TypeError(f"only a plain call of numpy.{ufunc.__name__} can be compiled")
        return self.trace.operate(name_of(ufunc), *inputs)

    def __array_function__(
        self,
        function: Callable[..., Any],
        types: object,
        arguments: Sequence[Any],
        options: Mapping[str, Any],
    ) -> _Symbol:
        if function is not np.sum:
            raise TypeError(
                f"numpy.{function.__name__} cannot be compiled: a compiled function works on one "
                "element of each array at a time, and may return a sum such as (a * b).sum()"
            )
        return self.sum(*arguments[1:], **options)

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("a compiled function cannot compare, index or branch on its arguments")

    __bool__ = __index__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __getitem__ = (
        _refuse
    )


class Kernel:
    """A function of elements, compiled into one pass over its arrays. See Field.compile."""

    def __init__(
        self, field: Field, program: Program, parameters: tuple[str, ...], is_tuple: bool
    ) -> None:
        self.field = field
        self._program = program
        self._parameters = parameters
        self._is_tuple = is_tuple

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        """The arguments broadcast together, and each single element is prepared only once."""
        rest = self._parameters[len(arguments) :]
        if len(arguments) > len(self._parameters) or named.keys() != set(rest):
            raise TypeError(
                f"the compiled function takes the arguments ({', '.join(self._parameters)})"
            )
        given = (*arguments, *(named[name] for name in rest))
        trace = next((a.trace for a in given if isinstance(a, _Symbol)), None)
        if trace:
            trace.field = common_field(trace.field, self.field)
        results = trace.inline(self._program, given) if trace else self._run(given)
        return results if self._is_tuple else results[0]

    def _run(self, arguments: Sequence[Any]) -> tuple[FieldArray, ...]:
        values = [_element_for(self.field, a) for a in arguments]
        field = self.field
        for value in values:
            field = common_field(field, value.field)
        results = field._arithmetic.run(self._program, [value._cells for value in values])
        return tuple(wrap(field, cells) for cells in results)

    def formula(self, uniform: Collection[str] = ()) -> str:
        """Its text in the C library's language, with the named parameters as single elements."""
        names = {uniform} if isinstance(uniform, str) else set(uniform)
        if not names <= set(self._parameters):
            raise ValueError(
                f"the parameters are ({', '.join(self._parameters)}), not {sorted(names)}"
            )
        return self._program.text([name in names for name in self._parameters])

    def __repr__(self) -> str:
        return f"<gfjit.Kernel of ({', '.join(self._parameters)}) in {self.field.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickle.kernel, (
            _pickle.VERSION,
            self.field,
            tuple(self._program),
            self._parameters,
            self._is_tuple,
        )


def trace_function(field: Field, function: Callable[..., Any]) -> Kernel:
    if not callable(function):
        raise TypeError("compile takes a function of elements; gfjit has no modes to choose from")
    trace = _Trace(field)
    symbols: dict[str, _Symbol] = {}
    positional: list[_Symbol] = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise TypeError("a compiled function must name each of its arguments")
        if parameter.default is not parameter.empty:
            continue
        # It must be a name in a formula, and none of the trace's own.
        is_fit = (
            re.fullmatch("(?![txy]_[0-9]+$)[A-Za-z][A-Za-z0-9_]*", parameter.name)
            and parameter.name not in _RESERVED
        )
        symbols[parameter.name] = _Symbol(trace, parameter.name if is_fit else f"x_{len(symbols)}")
        if parameter.kind != parameter.KEYWORD_ONLY:
            positional.append(symbols[parameter.name])
    result = function(*positional, **dict(list(symbols.items())[len(positional) :]))

    is_tuple = isinstance(result, tuple | list)
    if result is None or (is_tuple and not result):
        raise TypeError("the function returns nothing")
    outputs = []
    for i, value in enumerate(result if is_tuple else [result]):
        is_sum = isinstance(value, _Symbol) and value.is_sum
        outputs.append(("sum" if is_sum else "out", f"y_{i}"))
        trace.statements.append(
            f"y_{i} = {trace.term(_Symbol(value.trace, value.name) if is_sum else value)}"
        )
    inputs = tuple(symbol.name for symbol in symbols.values())
    return Kernel(
        trace.field,
        Program(inputs, tuple(outputs), "\n".join(trace.statements)),
        tuple(symbols),
        is_tuple,
    )
