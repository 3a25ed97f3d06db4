"""Polynomials over GF(p): their text, and the search for Conway's."""

from __future__ import annotations

import functools
import itertools

Polynomial = list[int]  # constant first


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
