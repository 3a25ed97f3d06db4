"""Compiled functions, and the lives of fields in threads and processes."""

import concurrent.futures
import copy
import gc
import multiprocessing
import pickle
import sys
import threading
import weakref

import numpy as np
import pytest

import gfjit

F = gfjit.Field("ghash", effort="estimate")


def fold(a, b, r):
    return a + r * (b - a)


def test_single_elements_become_uniforms():
    field = gfjit.Field("ghash", effort="estimate")
    a, b, r = field.Random(9, seed=1), field.Random(9, seed=2), field(77)
    kernel = field.compile(fold)
    assert kernel(a, r=r, b=b).tolist() == fold(a, b, r).tolist()
    assert kernel.formula("r").startswith("in a; in b; uniform r; out ")
    compiled = field._arithmetic.formula.cache_info().misses
    field._arithmetic.formula(kernel._program, (False, False, True))
    assert field._arithmetic.formula.cache_info().misses == compiled


def test_tuples_sums_and_names_that_the_language_reserves():
    @F.compile
    def several(base, out, é):
        y = base * out + é
        return y, y.sum(), np.sum(np.sqrt(base)), base, 1

    a, b = F.Random((2, 5), seed=1), F.Random(5, seed=2)
    results = several(a, b, 1)
    expected = (a * b + F(1), (a * b + F(1)).sum(), np.sqrt(a).sum(), a, F.Ones((2, 5)))
    assert [x.tolist() for x in results] == [x.tolist() for x in expected]


def test_dividing_by_zero_gives_zero():
    assert F.compile(lambda a, b: a / b)(F(2), F([0, 2])).tolist() == [0, 1]
    assert F.compile(lambda a: 1 / a + a**-1)(F(0)) == 0


def test_a_long_loop_is_one_formula():
    def horner(x):
        y = x
        for _ in range(2000):
            y = y * x + F(3)
        return y

    x = F.Random(3, seed=1)
    assert F.compile(horner)(x).tolist() == [int(horner(element)) for element in x]


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda: F.compile(lambda a: a if a else -a), "branch"),
        (lambda: F.compile(lambda a: a == 0), "compare"),
        (lambda: F.compile(lambda a: a + 2), "could mean"),
        (lambda: F.compile(lambda a: a * 0.5), "float"),
        (lambda: F.compile(lambda a, b: a**b), "exponent"),
        (lambda: F.compile(lambda a: a * F([1, 2])), "one element"),
        (lambda: F.compile(lambda a: a * gfjit.GF(7)(1)), "cannot mix"),
        (lambda: F.compile(lambda a: a.sum() * a), "sum"),
        (lambda: F.compile(lambda a: None), "returns nothing"),
        (lambda: F.compile(lambda *a: a[0]), "name each"),
        (lambda: F.compile("jit-lookup"), "modes"),
        (lambda: F.compile(fold)(F(1), F(1)), r"\(a, b, r\)"),
        (lambda: F.compile(fold)(F(1), F(1), 5), "could mean"),
        (lambda: F.compile(fold)(F(1), F(1), gfjit.GF(7)(1)), "cannot mix"),
    ],
)
def test_refusals_name_their_cause(work, cause):
    with pytest.raises(TypeError, match=cause):
        work()


def test_arrays_and_kernels_keep_their_field_and_then_let_it_go():
    field = gfjit.Field("B-163", effort="estimate")
    alive = weakref.ref(field)
    a, kernel, plan = field([1, 2, 3]), field.compile(fold), field.plan
    element = a[1] * a[1]
    del field
    gc.collect()
    assert (kernel(a, a / a, element) / element).shape == (3,)
    del a, kernel, element
    assert alive() is None
    assert "GF(2^163)" in str(plan)


def test_threads_share_a_field_and_a_kernel():
    field = gfjit.Field("B-233", effort="estimate")
    kernel = field.compile(lambda a, r: r / a)
    arrays = [field.Random(3000, low=1, seed=seed) for seed in range(8)]
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda a: kernel(a, a[0]) * a, arrays))
    assert all(np.all(result == a[0]) for result, a in zip(results, arrays, strict=True))


@pytest.mark.parametrize("call", ["array", "init", "hash"])
def test_a_long_call_lets_another_thread_run(call):
    a = F.Random(100_000, seed=1)
    digest = gfjit.MultisetHash()
    work = {
        "array": lambda: a * a,
        "init": lambda: gfjit.Field("163"),
        "hash": lambda: digest.update(a.words),
    }[call]
    work()
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and ran.append(True))
    other.start()
    # With so long an interval, the other thread gets the GIL only if a call gives it up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        for _ in range(500):
            if ran:
                break
            work()
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_kernels_and_arrays_go_to_other_processes(method):
    kernel = F.compile(lambda a: a**-1)
    arrays = [F.Random(50, low=1, seed=seed) for seed in range(3)]
    with multiprocessing.get_context(method).Pool(2) as pool:
        results = pool.map(kernel, arrays)
    assert all(np.all(result * a == 1) for result, a in zip(results, arrays, strict=True))


def test_a_compiled_function_may_call_another():
    a, b = F.Random(9, seed=1), F.Random(9, seed=2)
    inner = F.compile(lambda x, t_0: (np.sqrt(x) * F(0xABC) + t_0**3, x.sum()))
    outer = F.compile(lambda x, y: (inner(y, t_0=x)[0] / x, inner(x * y, F(7))[1]))
    quotients, total = outer(a, b)
    assert quotients.tolist() == ((np.sqrt(b) * F(0xABC) + a**3) / a).tolist()
    assert total == a @ b


@pytest.mark.parametrize("function", [np.flip, np.size, np.cumsum, lambda x: np.dot(x, x)])
def test_a_function_across_elements_is_not_traced_as_if_on_one(function):
    with pytest.raises(TypeError, match="cannot be compiled"):
        F.compile(lambda x: function(x))


def test_numpy_sums_and_scalars_are_traced():
    a = F([1, 2, 4])
    assert F.compile(lambda first_x: np.sum(np.int64(3) * first_x, axis=None))(a) == 7
    assert F.compile(lambda first_x: first_x).formula().startswith("in first_x;")


def test_an_unpickled_array_finds_the_field_that_it_came_from():
    first, second = (gfjit.Field("B-163", effort="estimate") for _ in range(2))
    for field in (first, second, first):
        assert pickle.loads(pickle.dumps(field([1, 2]))).field is field
    assert copy.copy(second) is copy.deepcopy(second) is second
