"""Seeded random fields, shapes and expressions, against galois."""

import operator
import random

import galois
import numpy as np
import pytest
from conftest import FIELDS, assert_same, draw, name_of, pair

import gfjit


def random_fields():
    rng = random.Random(1)
    for _ in range(4):
        m = rng.randrange(2, 100)
        yield 2**m, str(galois.irreducible_poly(2, m, terms="min"))
        yield galois.next_prime(rng.getrandbits(rng.randrange(3, 64)) + 2), None


@pytest.fixture(params=[*FIELDS, *random_fields()], ids=name_of)
def fields(request):
    return pair(*request.param)


@pytest.fixture
def rng(fields):
    return random.Random(fields[0].order)


def part_of(rng, shape):
    """A shape that broadcasts to this one."""
    return tuple(rng.choice([1, n, n]) for n in shape[rng.randrange(len(shape) + 1) :])


def expression(rng, depth):
    """A function of three operands, in which the last has no zero."""
    if depth == 0:
        return rng.choice([lambda a, b, c: a, lambda a, b, c: b, lambda a, b, c: c])
    left, right = expression(rng, depth - 1), expression(rng, rng.randrange(depth))
    join = rng.choice([operator.add, operator.sub, operator.mul, np.add, np.subtract, np.multiply])
    n = rng.randrange(-9, 300)
    return rng.choice(
        [
            lambda *x: join(left(*x), right(*x)),
            lambda *x: join(left(*x), right(*x)),
            lambda *x: left(*x) / x[2],
            lambda *x: -left(*x) * np.reciprocal(x[2]),
            lambda *x: n * left(*x),
            lambda *x: left(*x) ** abs(n) + x[2] ** -n,
            lambda *x: np.square(left(*x)) // x[2],
        ]
    )


def test_expressions_on_broadcast_shapes_eagerly_and_compiled(fields, rng):
    for _ in range(8):
        shape = rng.choice([(), (1,), (7,), (2, 3), (3, 1, 4), (0, 2), (37,)])
        ours, theirs = zip(
            *(draw(fields, rng, part_of(rng, shape), low) for low in (0, 0, 1)), strict=True
        )
        function = expression(rng, 3)
        if all(a.size for a in theirs):
            assert_same(function(*ours), function(*theirs))
        compiled = fields[0].compile(lambda a, b, c, f=function: f(a, b, c))(*ours)
        assert_same(
            compiled,
            np.broadcast_to(function(*ours), np.broadcast_shapes(*(a.shape for a in ours))),
        )


def test_single_elements(fields, rng):
    for _ in range(20):
        (a, x), (b, y) = draw(fields, rng, ()), draw(fields, rng, (), 1)
        n = rng.randrange(-20, 20)
        for function in (
            lambda a, b, n=n: (a + b, a - b, a * b, a / b, -a, n * a, a * n, b**n, a**0),
        ):
            assert [int(c) for c in function(a, b)] == [int(z) for z in function(x, y)]
        huge = rng.choice([1, -1]) * ((fields[0].order - 1) * rng.getrandbits(80) + 5)
        assert int(b**huge) == int(y ** (5 if huge > 0 else -5))
        assert (a == b, a != b, a < b, bool(a)) == (x == y, x != y, x < y, bool(x))


def test_slices_and_assignment(fields, rng):
    a, x = draw(fields, rng, (4, 5, 3))
    mask = np.array([True, False, True, True])
    for key in [
        1,
        (-1, 2),
        (1, 2, 0),
        np.s_[::-1],
        np.s_[..., 1],
        np.s_[1:, None, ::2],
        [3, 0],
        mask,
    ]:
        assert_same(a[key] * a[key] - a[key], x[key] * x[key] - x[key])
        a[key], x[key] = draw(fields, rng, np.shape(x[key]))
        assert_same(a, x)
    for ours in (a, x):
        ours[1:] += ours[:-1]
        ours[0] *= ours[0, 0].copy()
        ours[:, 0] -= ours[:, 1]
        ours[2] **= 3
        ours *= ours
    assert_same(a.T, x.T)


def test_reductions(fields, rng):
    a, x = draw(fields, rng, (3, 19), 1)
    for axis in (0, 1, -1):
        for ufunc in (np.add, np.multiply, np.subtract, np.divide):
            assert_same(ufunc.reduce(a, axis=axis), ufunc.reduce(x, axis=axis))
            assert_same(ufunc.accumulate(a, axis=axis), ufunc.accumulate(x, axis=axis))
        assert_same(a.sum(axis, keepdims=True), x.sum(axis, keepdims=True))
    total = np.add.reduce(x.ravel())
    assert int(a.sum()) == int(np.sum(a.T)) == int(a.sum((1, 0))) == int(total)
    assert_same(np.prod(a), np.multiply.reduce(x.ravel()))
    assert (a[:0].sum(0).tolist(), a[:, :0].prod(1).tolist()) == ([0] * 19, [1] * 3)
    assert_same(np.multiply.outer(a[0], a[:, 1]), np.multiply.outer(x[0], x[:, 1]))


def by_definition(x, y):
    return np.add.reduce(x[..., :, :, None] * y[..., None, :, :], axis=-2)


def test_matrices(fields, rng):
    for left, right in [((2, 3), (3, 4)), ((2, 17), (17, 1)), ((2, 1, 2, 2), (3, 2, 18))]:
        (a, x), (b, y) = draw(fields, rng, left), draw(fields, rng, right)
        assert_same(a @ b, by_definition(x, y))
    (a, x), (v, w) = draw(fields, rng, (3, 3)), draw(fields, rng, (3,))
    assert_same(a @ v, by_definition(x, w[:, None])[:, 0])
    assert_same(v @ a.T, a @ v)
    assert_same(np.dot(v, v), np.add.reduce(w * w))
    assert_same(np.convolve(v, a[0]), (galois.Poly(w) * galois.Poly(x[0])).coefficients(5))
    assert (a[:, :0] @ a[:0]).tolist() == [[0] * 3] * 3
    if np.linalg.det(x) != 0:
        assert_same(np.linalg.inv(a), np.linalg.inv(x))
        assert_same(a @ np.linalg.solve(a, v), v)
        assert_same(np.linalg.matrix_power(a, -3) @ a @ a @ a, fields[0].Identity(3))
    with pytest.raises(np.linalg.LinAlgError, match="singular"):
        np.linalg.inv(np.stack([v, v, v]))


def test_a_wide_product_by_a_small_matrix_equals_its_columns(fields, rng):
    a, _ = draw(fields, rng, (3, 5))
    b = fields[0].Random((5, 16400), seed=1)
    assert_same((a @ b)[:, 11::1999], a @ b[:, 11::1999])


def test_arrays_of_exponents_and_multiples(fields, rng):
    a, x = draw(fields, rng, (6,), 1)
    n = np.array([[0], [1], [-2], [77]])
    assert_same(a**n, x**n)
    assert_same(a * n, x * n)
    assert_same(n.astype(np.int8) * a, x * n)
    assert_same(a ** [2**70], a ** (2**70))
    assert (fields[0].Zeros(2) ** [0, fields[0].order - 1]).tolist() == [1, 0]


def test_roots_traces_norms_and_vectors(fields, rng):
    a, x = draw(fields, rng, (2, 2))
    p, m = fields[0].characteristic, fields[0].degree
    roots = np.sqrt(a * a)
    assert roots.tolist() == np.minimum(np.asarray(a), np.asarray(-a)).tolist()
    assert_same(a.is_square(), x.is_square())
    conjugates = [x]
    while len(conjugates) < m:
        conjugates.append(conjugates[-1] ** p)
    assert_same(a.field_trace(), np.add.reduce(np.stack(conjugates)))
    assert_same(a.field_norm(), np.multiply.reduce(np.stack(conjugates)))
    assert_same(a.vector(), x.vector())
    assert_same(fields[0].Vector(a.vector()), a)


def test_names_and_printing(fields, rng):
    ours, theirs = fields
    for name in (
        "name",
        "order",
        "characteristic",
        "degree",
        "is_prime_field",
        "is_extension_field",
    ):
        assert getattr(ours, name) == getattr(theirs, name)
    if ours.degree > 1:
        assert ours.irreducible_poly == str(theirs.irreducible_poly)
    for shape in [(), (2,), (2, 2)]:
        a, x = draw(fields, rng, shape)
        assert "".join(repr(a).split()) == "".join(repr(x).split())
        assert "".join(str(a).split()) == "".join(str(x).split())


def test_default_moduli_are_those_of_galois():
    orders = [(2, m) for m in range(2, 93, 9)] + [(3, m) for m in range(2, 13)]
    for p, m in [*orders, (5, 6), (7, 6), (11, 4), (19, 4), (61, 3), (509, 2)]:
        assert gfjit.GF(p**m, effort="estimate").irreducible_poly == str(galois.conway_poly(p, m))
    for order in (2**128, 3**40, (2**31 - 1) ** 2):
        with pytest.raises(LookupError, match="give irreducible_poly"):
            gfjit.GF(order)


def test_each_form_of_a_modulus():
    forms = [
        "x^2 + 1",
        "x**2+1",
        10,
        np.int8(10),
        [1, 0, 1],
        [1, 0, -2],
        np.array([1, 0, 1]),
        galois.Poly([1, 0, 1], field=galois.GF(3)),
    ]
    assert {gfjit.GF(9, irreducible_poly=form).irreducible_poly for form in forms} == {"x^2 + 1"}
    assert gfjit.GF(2, 8, irreducible_poly=0x11B) == gfjit.Field("aes")


def test_galois_arrays_convert_but_do_not_mix():
    ours, theirs = pair(2**8, None)
    assert ours(theirs([1, 200])).tolist() == theirs(np.asarray(ours([1, 200]))).tolist()
    with pytest.raises(TypeError, match="another library"):
        ours([1, 2]) * theirs([3, 3])
