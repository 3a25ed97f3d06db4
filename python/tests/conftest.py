"""Pairs of one field in gfjit and in galois."""

import functools
import random

import galois
import numpy as np

import gfjit

# An order, and a modulus where galois has no default or another is wanted.
FIELDS = [
    (4, None),
    (2**8, None),
    (2**8, "x^8 + x^4 + x^3 + x + 1"),
    (2**13, None),
    (2**16, None),
    (2**32, None),
    (2**64, None),
    (2**65, None),
    (2**128, "x^128 + x^7 + x^2 + x + 1"),
    (2**233, "x^233 + x^74 + 1"),
    (3, None),
    (251, None),
    (2**31 - 1, None),
    (2**64 - 2**32 + 1, None),
    (3**5, None),
    (7**4, None),
    ((2**31 - 1) ** 2, "x^2 + 1"),
    ((2**61 - 1) ** 3, "x^3 - 5"),
]


def name_of(field):
    order, modulus = field
    return f"{order.bit_length()} bits, {order % 1000}, {modulus}"


@functools.cache
def pair(order, modulus):
    # Compiling would take galois seconds. It would also factor order - 1 to check a generator.
    options = (
        {"irreducible_poly": modulus, "primitive_element": "x", "verify": False} if modulus else {}
    )
    theirs = galois.GF(order, compile="python-calculate", **options)
    return gfjit.GF(order, irreducible_poly=modulus, effort="estimate"), theirs


def draw(fields, rng: random.Random, shape, low=0):
    """The same array in both, with many edge cases."""
    order = fields[0].order
    edges = [low, 1, order - 1]
    values = [
        rng.choice(edges) if rng.random() < 0.2 else rng.randrange(low, order)
        for _ in np.ndindex(shape)
    ]
    integers = np.array(values, object).reshape(shape)
    # With a narrower type, galois's own Python arithmetic overflows.
    return fields[0](integers), fields[1](
        integers if values else np.zeros(shape, int), dtype=fields[1].dtypes[-1]
    )


def assert_same(ours, theirs):
    assert np.shape(ours) == np.shape(theirs)
    assert ours.tolist() == theirs.tolist()
