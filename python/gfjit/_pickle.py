"""The functions that pickles name. Their names and arguments, and this module's, never change."""

from __future__ import annotations

import functools
from typing import Any

import gfjit

from . import _core
from ._arithmetic import Program
from ._options import Chain

VERSION = 1


def _check(version: int) -> None:
    if version != VERSION:
        raise ValueError(f"the pickle has version {version}, and this release of gfjit reads 1")


@functools.lru_cache(maxsize=32)
def _planned(name: str, options: tuple[tuple[str, float], ...], chain: Chain | None) -> gfjit.Field:
    """It keeps the field, so that a worker does not plan it again for each task."""
    handle = _core.make_field(name, dict(options), None, chain)
    return gfjit.Field._around(handle, dict(options), chain)


def field(
    version: int, name: str, options: tuple[tuple[str, float], ...], chain: Chain | None
) -> gfjit.Field:
    _check(version)
    return gfjit.Field._alive.get((name, options, chain)) or _planned(name, options, chain)


def array(version: int, of: gfjit.Field, shape: tuple[int, ...], data: bytes) -> gfjit.FieldArray:
    _check(version)
    words = of._layout.digits(of._layout.from_bytes(data, shape))
    return of.from_words(words, copy=not shape)


def kernel(
    version: int,
    of: gfjit.Field,
    program: tuple[Any, ...],
    parameters: tuple[str, ...],
    is_tuple: bool,
) -> gfjit.Kernel:
    _check(version)
    return gfjit.Kernel(of, Program(*program), parameters, is_tuple)


def multiset(version: int, settings: dict[str, Any], saved: str) -> gfjit.MultisetHash:
    _check(version)
    made = gfjit.MultisetHash(**settings)
    made.resume(saved)
    return made
