"""From galois's order and irreducible_poly to a field."""

from __future__ import annotations

import functools
import inspect
import operator
from typing import Any

from ._field import Field
from ._polynomials import conway, polynomial_text

# Up to this order, the search for an odd prime's Conway polynomial takes under a second.
_LARGEST_SEARCHED = 2**20
_KEYWORDS = list(inspect.signature(Field).parameters)[1:]


def _prime_power(order: int) -> tuple[int, int]:
    """The p and m of an order. The library checks that p is prime."""
    if order == 2:
        raise ValueError(
            "gfjit has no GF(2), whose arithmetic is NumPy's own ^ and &; "
            "its binary fields start at GF(2^2)"
        )
    if 2 < order <= 2**4096 and order & (order - 1) == 0:
        return 2, order.bit_length() - 1
    if order > 2 and order % 2 == 1 and order.bit_length() <= 64 * 64:
        for m in range(order.bit_length(), 0, -1):
            root = 1 << -(-order.bit_length() // m)
            while (lower := ((m - 1) * root + order // root ** (m - 1)) // m) < root:
                root = lower
            if root**m == order:
                return root, m
    raise ValueError(
        "the order of a field is a prime power, and here 2^4096 at most; is ^ in place of **?"
    )


def _no_default(p: int, m: int) -> LookupError:
    return LookupError(
        f"galois's default for GF({p}^{m}) is a Conway polynomial, and gfjit knows none for it; "
        "give irreducible_poly, or take gfjit's own modulus with "
        f"gfjit.Field('GF({p}^{m})')"
    )


def _name_for(p: int, m: int, given: Any) -> str:
    """Raises LookupError where there is no default. For p = 2, only the library can tell."""
    if m == 1:
        if given is not None:
            raise ValueError(f"the prime field GF({p}) takes no irreducible_poly")
        return f"p={p}"
    if given is None and p == 2:
        return f"conway(2^{m})"
    if given is None:
        Field(f"p={p}", effort="estimate")  # it refuses a p that is no prime
        if p**m > _LARGEST_SEARCHED:
            raise _no_default(p, m)
        text = polynomial_text(conway(p, m))
    elif isinstance(given, str):
        text = given
    elif hasattr(given, "__len__") and not hasattr(given, "coeffs"):
        coefficients = [operator.index(coefficient) for coefficient in given][::-1]
        if not all(-p < coefficient < p for coefficient in coefficients):
            raise ValueError(f"a coefficient of irreducible_poly is out of range in GF({p})")
        text = polynomial_text([coefficient % p for coefficient in coefficients])
    else:
        number = int(given) if hasattr(given, "coeffs") else operator.index(given)
        if not p**m <= number < p ** (m + 1):
            raise ValueError(
                f"as an integer, irreducible_poly must have its top term, {p}^{m}, and none above"
            )
        text = (
            hex(number) if p == 2 else polynomial_text([number // p**i % p for i in range(m + 1)])
        )
    return text if p == 2 else f"p={p}, {text}"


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
    if isinstance(order, str):
        raise TypeError(f"GF takes an order; for a name, write gfjit.Field({order!r})")
    if unknown := options.keys() - _KEYWORDS:
        raise TypeError(
            f"gfjit.GF has no keyword {min(unknown)!r}; it takes irreducible_poly, "
            + ", ".join(_KEYWORDS)
        )
    p, m = (
        _prime_power(operator.index(order))
        if degree in (None, 1)
        else (operator.index(order), operator.index(degree))
    )
    name = _name_for(p, m, irreducible_poly)
    frozen = tuple(
        (key, tuple(value) if isinstance(value, list | set) else value)
        for key, value in sorted(options.items())
    )
    try:
        field = Field(name, **options) if "profile" in options else _known_field(name, frozen)
    except ValueError as fault:
        if name.startswith("conway") and "Conway" in str(fault):
            raise _no_default(p, m) from None
        raise
    if (field.characteristic, field.degree) != (p, m):
        raise ValueError(f"the order is {p}^{m}, but the modulus gives {field.name}")
    return field
