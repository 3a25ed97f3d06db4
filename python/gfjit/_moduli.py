"""From galois's order and irreducible_poly to the C library's name for a field."""

from __future__ import annotations

import functools
import itertools
import operator
from typing import Any

from . import _core

# Up to this order, the search for an odd prime's Conway polynomial takes under a second.
_LARGEST_SEARCHED = 2**20

Polynomial = list[int]  # constant first


def prime_power(order: int) -> tuple[int, int]:
    """The p and m of an order. The library checks that p is prime."""
    if order == 2:
        raise ValueError(
            "gfjit has no GF(2), whose arithmetic is NumPy's own ^ and &; "
            "its binary fields start at GF(2^2)"
        )
    if order > 2 and order & (order - 1) == 0:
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


def polynomial_text(coefficients: Polynomial) -> str:
    """As galois prints it."""
    terms = [
        (str(factor) if factor != 1 or power == 0 else "")
        + ("" if power == 0 else "x" if power == 1 else f"x^{power}")
        for power, factor in reversed(list(enumerate(coefficients)))
        if factor != 0
    ]
    return " + ".join(terms) or "0"


def _prime_factors(number: int) -> list[int]:
    factors = []
    for factor in itertools.count(2):
        if factor * factor > number:
            break
        if number % factor == 0:
            factors.append(factor)
        while number % factor == 0:
            number //= factor
    return factors + [number] * (number > 1)


def _multiply(a: Polynomial, b: Polynomial, modulus: Polynomial, p: int) -> Polynomial:
    m = len(modulus) - 1
    product = [0] * (2 * m)
    for i, factor in enumerate(a):
        for j, other in enumerate(b if factor else (), i):
            product[j] += factor * other
    for top in range(2 * m - 1, m - 1, -1):
        factor = product[top] % p
        for j, other in enumerate(modulus if factor else (), top - m):
            product[j] -= factor * other
    return [coefficient % p for coefficient in product[:m]]


def _power_of_x(exponent: int, modulus: Polynomial, p: int) -> Polynomial:
    result = [1]
    for bit in f"{exponent:b}":
        result = _multiply(result, [0, *result] if bit == "1" else result, modulus, p)
    return result


@functools.cache
def conway(p: int, m: int) -> Polynomial:
    """By its definition: the first primitive one whose roots' norms are roots of the subfields'."""
    group = p**m - 1
    cofactors = [group // factor for factor in _prime_factors(group)]
    if m == 1:
        return [p - next(g for g in range(2, p) if all(pow(g, e, p) != 1 for e in cofactors)), 1]
    one = [1] + [0] * (m - 1)

    def suits_subfield(modulus: Polynomial, degree: int) -> bool:
        norm = _power_of_x(group // (p**degree - 1), modulus, p)
        value = [0]
        for coefficient in reversed(conway(p, degree)):
            value = _multiply(value, norm, modulus, p)
            value[0] = (value[0] + coefficient) % p
        return not any(value)

    # The order is that of the coefficients from the top, with every other one negated. The norm to
    # GF(p) settles the last.
    for word in itertools.product(range(p), repeat=m - 1):
        signed = [1, *word, p - conway(p, 1)[0]]
        modulus = [(-1) ** i * digit % p for i, digit in enumerate(signed)][::-1]
        if (
            all(suits_subfield(modulus, m // factor) for factor in _prime_factors(m))
            and _power_of_x(group, modulus, p) == one
            and all(_power_of_x(e, modulus, p) != one for e in cofactors)
        ):
            return modulus
    raise AssertionError("every field has a Conway polynomial")


def no_default(p: int, m: int) -> LookupError:
    return LookupError(
        f"galois's default for GF({p}^{m}) is a Conway polynomial, and gfjit knows none for it; "
        "give irreducible_poly, or take gfjit's own modulus with "
        f"gfjit.Field('GF({p}^{m})')"
    )


def name_for(p: int, m: int, given: Any) -> str:
    """Raises LookupError where there is no default. For p = 2, only the library can tell."""
    if m == 1:
        if given is not None:
            raise ValueError(f"the prime field GF({p}) takes no irreducible_poly")
        return f"p={p}"
    if given is None and p == 2:
        return f"conway(2^{m})"
    if given is None:
        _core.make_field(f"p={p}", {"effort": 1}, None, None)  # it refuses a p that is no prime
        if p**m > _LARGEST_SEARCHED:
            raise no_default(p, m)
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
