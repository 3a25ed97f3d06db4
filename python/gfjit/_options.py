"""The keywords that make a field, as the members of the C library's gfjit_options."""

from __future__ import annotations

import numbers
import operator
import re
from collections.abc import Iterable, Mapping, Sequence

from . import _core

# These are the values of gfjit.h, which its ABI fixes.
_EFFORTS = {"estimate": 1, "measure": 2, "thorough": 3}
_HUGE_PAGES = {"auto": 0, "transparent": 1, "off": 2}
_ISAS = {"best": 0, "portable": 1, "sse": 2, "avx2": 3, "avx512": 4, "neon": 5}
_FEATURES = {"vpclmulqdq": 1, "gfni": 2, "eor3": 4}
_OPERATIONS = {"sqrt": 1, "solve": 2, "frobenius": 4, "multiply": 8, "arrays": 16}
_METHODS = {"": 0, "s": 1, "*": 2}

Names = str | Iterable[str]
Chain = tuple[tuple[int, int, int], ...]


def _choice(keyword: str, given: str, choices: Mapping[str, int]) -> int:
    name = str(given).strip().lower()
    if name not in choices:
        raise ValueError(f"{keyword} is {given!r}, not one of {', '.join(choices)}")
    return choices[name]


def _bits(keyword: str, given: Names, choices: Mapping[str, int]) -> int:
    names = given.replace(",", " ").split() if isinstance(given, str) else given
    return sum({_choice(keyword, name, choices) for name in names})


def whole(keyword: str, given: int, bits: int) -> int:
    if not isinstance(given, numbers.Integral):
        raise TypeError(f"{keyword} is an integer, not {type(given).__name__}")
    if not 0 <= given < 2**bits:
        raise ValueError(f"{keyword} must be from 0 to 2^{bits} - 1")
    return operator.index(given)


def size_of(budget: int | str) -> int:
    return _core.parse_size(budget) if isinstance(budget, str) else whole("budget", budget, 64)


def native_options(
    *,
    budget: int | str,
    constant_time: bool,
    effort: str = "measure",
    time_limit_ms: int = 0,
    price: float = 0,
    huge_pages: str = "auto",
    max_isa: str = "best",
    disable: Names = (),
    operations: Names = (),
    quadratic: bool = False,
    require_profile: bool = False,
) -> dict[str, float]:
    return {
        "budget": size_of(budget),
        "constant_time": int(bool(constant_time)),
        "effort": _choice("effort", effort, _EFFORTS),
        "time_limit_ms": whole("time_limit_ms", time_limit_ms, 32),
        "price": float(price),
        "huge_pages": _choice("huge_pages", huge_pages, _HUGE_PAGES),
        "max_isa": _choice("max_isa", max_isa, _ISAS),
        "disable": _bits("disable", disable, _FEATURES),
        "operations": _bits("operations", operations, _OPERATIONS),
        "quadratic": int(bool(quadratic)),
        "require_profile": int(bool(require_profile)),
    }


def chain_of(given: str | Sequence[int | str]) -> Chain:
    """As the command's --chain, or a list of such steps."""
    words = given.replace(",", " ").split() if isinstance(given, str) else list(map(str, given))
    steps = []
    for word in words[words[:1] == ["1"] :]:
        match = re.fullmatch(r"([0-9]{1,9})(?:/([0-9]{1,9}))?([s*]?)", word)
        if not match:
            raise ValueError(f"{word[:24]!r} is not a step such as 12, 12/6, 12* or 12/6s")
        steps.append((int(match[1]), int(match[2] or 0), _METHODS[match[3]]))
    return tuple(steps)
