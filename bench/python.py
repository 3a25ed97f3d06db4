"""Times the Python package beside galois. A ratio above 1 means that gfjit is faster."""

import argparse
import operator
import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import galois
import numpy as np

import gfjit

MODULI = {128: "x^128 + x^7 + x^2 + x + 1", 233: "x^233 + x^74 + 1"}

FIRST_INVERSE = f"""
import time, numpy
start = time.perf_counter()
import {{0}}
{{0}}.GF(2**128, irreducible_poly="{MODULI[128]}")(2) ** -1
print(time.perf_counter() - start)
"""


def round_of(work: Callable[..., Any], operands: tuple[Any, ...], calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        work(*operands)
    return (time.perf_counter() - start) / calls


def race(work: Callable[..., Any], sides: list[tuple[Any, ...]], seconds: float) -> list[float]:
    """Each side's best round. They take turns, after a first call that compiles and is checked."""
    if len({str(work(*operands).tolist()) for operands in sides}) != 1:
        raise SystemExit("gfjit and galois disagree")
    best = [round_of(work, operands, 1) for operands in sides]
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        best = [
            min(least, round_of(work, operands, 1 + int(0.002 / least)))
            for least, operands in zip(best, sides, strict=True)
        ]
    return best


def first_inverse(package: str, repeats: int) -> float:
    """The median over new processes."""
    command = [sys.executable, "-c", FIRST_INVERSE.format(package)]
    return float(np.median([float(subprocess.check_output(command)) for _ in range(repeats)]))


def report(name: str, ours: float, theirs: float) -> None:
    print(f"{name:36}{ours * 1e6:14,.2f}{theirs * 1e6:16,.1f}{theirs / ours:12,.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--degree", type=int, action="append", help="the m of GF(2^m); repeatable")
    parser.add_argument("--seconds", type=float, default=1, help="the time for each row")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    print(f"{'Microseconds':36}{'gfjit':>14}{'galois':>16}{'ratio':>12}")
    for m in arguments.degree or [8, 16, 32, 64, 128, 233]:
        ours = gfjit.GF(2**m, irreducible_poly=MODULI.get(m))
        theirs = galois.GF(2**m, irreducible_poly=MODULI.get(m))
        count = 200_000 if m < 64 else 1000
        a, b = (ours.Random(count, low=1, seed=seed) for seed in (1, 2))
        x, y = theirs(a.tolist()), theirs(b.tolist())
        arrays: list[tuple[Any, ...]] = [(a, b), (x, y)]
        elements: list[tuple[Any, ...]] = [(a[0], b[0]), (x[0], y[0])]
        rows: list[tuple[str, Callable[..., Any], list[tuple[Any, ...]]]] = [
            (f"invert {count:,}", np.reciprocal, [side[:1] for side in arrays]),
            (f"multiply {count:,}", operator.mul, arrays),
            ("one sum", operator.add, elements),
            ("one product", operator.mul, elements),
            ("one quotient", operator.truediv, elements),
            ("one inverse, as a ** -1", operator.pow, [(side[0], -1) for side in elements]),
            ("one np.reciprocal", np.reciprocal, [side[:1] for side in elements]),
        ]
        for name, work, sides in rows:
            report(f"m = {m}, {name}", *race(work, sides, arguments.seconds))
    repeats = 5 if arguments.seconds else 1
    report(
        "import to first inverse, m = 128",
        first_inverse("gfjit", 2 * repeats - 1),
        first_inverse("galois", 1),
    )


if __name__ == "__main__":
    main()
