"""Making arrays, their memory, and what is refused."""

import copy
import pathlib
import pickle

import numpy as np
import pytest

import gfjit

AES = gfjit.Field("aes", effort="estimate")
WIDE = gfjit.Field("B-233", effort="estimate")
NAMES = [
    "aes",
    "13",
    "ghash",
    "B-233",
    "x^7 + x + 1, u^2 + u + 1",
    "x^127 + x + 1, u^2 + u + 1",
    "GF(7)",
    "goldilocks",
    "GF(3^5)",
    "qm31",
]


@pytest.fixture(params=NAMES)
def field(request):
    return gfjit.Field(request.param, effort="estimate")


def test_the_example_of_fips_197():
    assert int(AES(0x53) ** -1) == 0xCA
    assert (AES([0x57]) * AES([0x83, 0x13])).tolist() == [0xC1, 0xFE]


def test_integers_words_and_pickles_go_there_and_back(field):
    values = [[0, 1, 5], [field.order - 1, field.order // 2, field.order // 3]]
    a = field(values)
    assert a.tolist() == values == np.asarray(a).tolist()
    assert [[int(x) for x in row] for row in a] == values
    assert a.item(1, 0) == values[1][0]
    others = [
        field(np.asarray(a)),
        field(list(a)),
        field([[field(x) for x in row] for row in values]),
        field(np.array(values, object)),
        field.from_words(a.words),
        field.from_words(a.words.tolist()),
        pickle.loads(pickle.dumps(a)),
        copy.deepcopy(a),
        copy.copy(a),
        a.T.copy().T,
    ]
    for other in others:
        assert other.tolist() == values
        assert isinstance(other, field)
        assert not np.shares_memory(a, other)
    assert pickle.loads(pickle.dumps(a[1, 0])) == a[1, 0]
    assert field(np.array([[5]], ">i2")).tolist() == [[5]]
    assert field([]).shape == (0,)


def test_a_constant_in_a_compiled_function_is_the_same_element(field):
    for c in field.Random(5, seed=1):
        assert field.compile(lambda a, c=c: a * c)(field(1)) == c


def test_random_elements_fill_their_range_and_follow_their_seed(field):
    a = field.Random((40, 50), seed=3)
    integers = np.asarray(a).astype(object)
    assert (
        0 <= integers.min() < field.order * 0.2 < field.order * 0.8 < integers.max() < field.order
    )
    assert np.array_equal(a, field.Random((40, 50), seed=3))
    assert not np.array_equal(a, field.Random((40, 50), seed=4))
    assert set(field.Random(200, low=2, high=5).tolist()) == {2, 3, 4}
    assert isinstance(field.Random(), gfjit.Element)


def test_a_call_copies_and_a_view_shares():
    x = np.arange(10, dtype=np.uint8)
    copied, view = AES(x), AES(x[::2], copy=False)
    view *= AES(2)
    assert x.tolist() == [0, 1, 4, 3, 8, 5, 12, 7, 16, 9]
    assert copied.tolist() == list(range(10))
    assert np.shares_memory(np.asarray(view), x)
    assert not np.shares_memory(np.array(view), x)

    words = np.zeros((3, 4), np.uint64)
    WIDE.from_words(words, copy=False)[1] = 2**64 + 3
    assert words[1].tolist() == [3, 1, 0, 0]


def test_a_read_only_view_stays_so():
    view = AES(np.frombuffer(b"abc", np.uint8), copy=False)
    assert (view * view).shape == (3,)
    with pytest.raises(ValueError, match="read-only"):
        view *= view


def test_numpy_moves_elements_as_it_moves_integers(field):
    a = field.Random((3, 4), seed=1)
    for function in [
        lambda x: np.concatenate([x, x[::-1]], axis=1),
        lambda x: np.stack(np.split(x, 2, axis=1)),
        lambda x: np.where(x == x[0], x.T.reshape(3, 4), 1),
        lambda x: np.roll(np.flip(x, 0), 1),
        lambda x: np.triu(np.tile(x, 2)),
        lambda x: np.diag(np.append(x[0], x[1, :2])),
        lambda x: np.sort(x, axis=0),
        lambda x: np.unique(x),
        lambda x: np.zeros_like(x),
        lambda x: np.ones_like(x),
    ]:
        result = function(a)
        assert isinstance(result, field)
        assert result.tolist() == function(np.asarray(a)).tolist()
    a[0] = 0
    assert np.count_nonzero(a) == np.count_nonzero(np.asarray(a))
    assert (np.any(a), np.all(a), 0 in a) == (True, False, True)


def test_comparison(field):
    a = field([0, 1, 2])
    assert (a == field(1)).tolist() == (a == 1).tolist() == [False, True, False]
    assert (a != [0, 5, 2]).tolist() == [False, True, False]
    assert (a == field.order).tolist() == (a == -1).tolist() == [False] * 3
    assert (a >= 1).tolist() == [False, True, True]
    assert (a == "text") is False
    assert {field(2): "found"}[2] == "found"


def test_a_long_array_prints_only_its_edges():
    a = WIDE.Zeros((3000, 2000))
    a[-1, -1] = 7
    expected = np.zeros((3000, 2000), np.uint8)
    expected[-1, -1] = 7
    assert str(a) == str(expected)


def test_polynomials_as_text():
    assert AES(["x^2 + 1", "x", "1", "0", " x**7+x "]).tolist() == [5, 2, 1, 0, 130]
    assert gfjit.GF(9)(["2x + 1", "2*x", "-x - 1", "2"]).tolist() == [7, 6, 8, 2]


@pytest.mark.parametrize(
    ("work", "kind", "cause"),
    [
        (lambda: gfjit.GF(2), ValueError, r"no GF\(2\)"),
        (lambda: gfjit.GF(2, 1), ValueError, r"no GF\(2\)"),
        (lambda: gfjit.Field("GF(2)"), ValueError, "degree"),
        (lambda: gfjit.GF(2 ^ 8), ValueError, r"prime power.*\^"),
        (lambda: gfjit.GF(15), ValueError, "prime"),
        (lambda: gfjit.GF(15**2), ValueError, "prime"),
        (lambda: gfjit.GF(256.0), TypeError, "float"),
        (lambda: gfjit.GF(256, irreducible_poly="x^8 + 1"), ValueError, "reducible"),
        (lambda: gfjit.GF(256, irreducible_poly="x^4 + x + 1"), ValueError, r"gives GF\(2\^4\)"),
        (lambda: gfjit.GF(256, irreducible_poly=0x1B), ValueError, "top term"),
        (lambda: gfjit.Field(256), TypeError, "use gfjit.GF"),
        (lambda: gfjit.Field("aes\0"), ValueError, "null"),
        (lambda: gfjit.Field("aes", budget=-1), ValueError, "budget"),
        (lambda: gfjit.Field("aes", budget="lots"), ValueError, "budget"),
        (lambda: gfjit.Field("aes", effort="most"), ValueError, "not one of"),
        (lambda: AES(256), ValueError, "256 is out of range"),
        (lambda: AES([[1], [-1]]), ValueError, "-1 is out of range"),
        (lambda: AES(np.array([300])), ValueError, "300 is out of range"),
        (lambda: WIDE([2**233]), ValueError, "out of range"),
        (lambda: WIDE.from_words([0, 0, 0, 2**41]), ValueError, "out of range"),
        (lambda: gfjit.GF(7)(np.array([7], np.uint32), copy=False), ValueError, "out of range"),
        (lambda: AES(1.0), TypeError, "float"),
        (lambda: AES([1, 2.0]), TypeError, "float"),
        (lambda: AES(np.zeros(2)), TypeError, "float"),
        (lambda: AES([1]) * 2.0, TypeError, "float"),
        (lambda: AES(1) ** 0.5, TypeError, "float"),
        (lambda: AES([1]) == 1.0, TypeError, "float"),
        (lambda: AES([1]).__setitem__(0, 1.5), TypeError, "float"),
        (lambda: AES([[1], [1, 2]]), ValueError, "differ in length"),
        (lambda: AES(b"ab"), TypeError, "frombuffer"),
        (lambda: AES("x^8"), ValueError, "out of range"),
        (lambda: AES("x +"), ValueError, "no polynomial"),
        (lambda: AES(""), ValueError, "no polynomial"),
        (lambda: AES(np.zeros(2, int), copy=False), ValueError, "uint8"),
        (lambda: WIDE(np.zeros(2, np.uint64), copy=False), ValueError, "from_words"),
        (lambda: AES(1) + gfjit.GF(256)(1), TypeError, "cannot mix"),
        (lambda: AES([1]) * WIDE([1]), TypeError, "cannot mix"),
        (lambda: AES([1]) == WIDE([1]), TypeError, "cannot mix"),
        (lambda: AES([WIDE(1)]), TypeError, "cannot mix"),
        (lambda: np.concatenate([AES([1]), WIDE([1])]), TypeError, "cannot mix"),
        (lambda: AES([1]) + 1, TypeError, "and an integer"),
        (lambda: 1 / AES(1), TypeError, "inverse"),
        (lambda: AES(2) ** AES(2), TypeError, "exponent"),
        (lambda: AES(1) / AES(0), ZeroDivisionError, "no inverse"),
        (lambda: WIDE([1, 1]) / WIDE([1, 0]), ZeroDivisionError, "no inverse"),
        (lambda: np.reciprocal(AES([1, 0])), ZeroDivisionError, "no inverse"),
        (lambda: AES(0) ** -1, ZeroDivisionError, "no inverse"),
        (lambda: AES([1, 0]) ** [1, -1], ZeroDivisionError, "no inverse"),
        (lambda: np.sqrt(gfjit.GF(7)([3])), ArithmeticError, "square"),
        (lambda: AES([1, 2]) + AES([1, 2, 3]), ValueError, "broadcast"),
        (lambda: AES([[1, 2]]) @ AES([[1, 2]]), ValueError, "do not fit"),
        (lambda: np.mean(AES([1])), TypeError, "does not work"),
        (lambda: np.sin(AES([1])), TypeError, "does not work"),
        (lambda: np.add(AES([1]), AES([1]), out=np.zeros(1)), TypeError, "only into"),
    ],
)
def test_refusals_name_their_cause(work, kind, cause):
    with pytest.raises(kind, match=cause):
        work()


def test_a_failed_division_in_place_changes_nothing():
    a = AES([1, 2, 3])
    with pytest.raises(ZeroDivisionError):
        a /= AES([1, 2, 0])
    assert a.tolist() == [1, 2, 3]


def test_a_pickle_of_version_1_still_opens():
    saved = (pathlib.Path(__file__).parent / "version_1.pickle.hex").read_text()
    array, kernel, digest = pickle.loads(bytes.fromhex(saved))
    assert array.field == gfjit.Field("ghash")
    assert kernel(array, array.field(2)).tolist() == [2, 0x87]
    assert digest == gfjit.MultisetHash(b"apple")


def test_only_elementwise_results_broadcast_into_an_array():
    matrix = AES([[1, 2], [3, 4]])
    with pytest.raises(ValueError, match="does not fit"):
        matrix @= AES([1, 1])
    with pytest.raises(ValueError, match="does not fit"):
        np.add.reduce(matrix, out=AES.Zeros((3, 2)))
    assert matrix.tolist() == [[1, 2], [3, 4]]
    assert np.add(matrix[0], matrix[1], out=matrix).tolist() == [[2, 6], [2, 6]]


def test_a_secret_stays_in_its_constant_time_field():
    hiding = gfjit.Field("B-233", effort="estimate", constant_time=True)
    public, secret = WIDE([1, 2]), hiding([3, 5])
    for joined in (
        public * secret,
        np.concatenate([public, secret]),
        np.append(public, values=secret),
        np.where([True, False], public, secret),
    ):
        assert joined.field is hiding
    for store in (public.__iadd__, public.fill, lambda a: np.copyto(public, a)):
        with pytest.raises(TypeError, match="constant-time"):
            store(secret)
    secret += public
    assert (public.tolist(), secret.tolist()) == ([1, 2], [2, 7])


def test_numpys_idle_keywords_and_plain_operands():
    a = AES([1, 0, 3])
    assert np.sum(a, dtype=None, out=None) == 2
    assert np.ones_like(a, shape=2).tolist() == [1, 1]
    assert type(np.where(a, 1, 0)) is np.ndarray
    assert a.tobytes() == b"\1\0\3"


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda a: np.linalg.solve([[1, 0], [0, 1]], a), "convert each"),
        (lambda a: np.inner(a, [1, 2]), "convert each"),
        (lambda a: np.convolve(a, a, "same"), r"takes only \(a, v\)"),
        (lambda a: np.copyto(a[0], a[1]), "cannot be changed"),
        (lambda a: a[1] * "ab", "not str"),
        (lambda a: a.view(np.uint16), "only the view"),
        (lambda a: AES(np.array(3, np.uint8), copy=False), "cannot share"),
        (lambda a: gfjit.GF(256, compile="auto"), "no keyword 'compile'"),
        (lambda a: gfjit.GF("aes"), "gfjit.Field"),
        (lambda a: gfjit.GF(2**5000), "4096 at most"),
        (lambda a: AES.export("", "gf", {"f": lambda x: x}), "F.compile"),
    ],
)
def test_a_mistake_names_its_cause(mistake, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        mistake(AES([1, 2]))
