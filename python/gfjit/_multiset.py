"""The elliptic curve multiset hash."""

from __future__ import annotations

import contextlib
import functools
import itertools
import operator
import threading
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from . import _core, _pickle
from ._options import native_options

if TYPE_CHECKING:
    from typing_extensions import Buffer

_HASHES = ("blake2s", "blake2b")
_BATCH = 4096


@functools.lru_cache(maxsize=8)
def _curve(name: str, budget: int | str, constant_time: bool) -> _core.Curve:
    return _core.Curve(name, native_options(budget=budget, constant_time=constant_time))


def _bytes_like(data: Buffer) -> Buffer:
    if isinstance(data, str):
        raise TypeError("a str must be encoded before it is hashed")
    return data


class MultisetHash:
    """A hash of a collection of byte strings, which ignores their order but counts repeats.

    It works as hashlib's objects do, except that each `update` adds one whole element: to add b"a"
    and b"b" is not to add b"ab". `data` is a first element. `curve` is any of the C library's, and
    `hash` is "blake2s" or "blake2b". `compatible` gives the digests of the library jbms/ecmh.
    Threads may share it.
    """

    def __init__(
        self,
        data: Buffer | None = None,
        *,
        curve: str = "GLS254",
        hash: str = "blake2s",
        compatible: bool = False,
        constant_time: bool = False,
        budget: int | str = 4 << 20,
    ) -> None:
        if hash.lower() not in _HASHES:
            raise ValueError(f"hash is {hash!r}, not one of {', '.join(_HASHES)}")
        native = _curve(curve, budget, constant_time)
        self._settings: dict[str, Any] = {
            "curve": curve,
            "hash": hash.lower(),
            "compatible": compatible,
            "constant_time": constant_time,
            "budget": budget,
        }
        self._set = _core.Multiset(native, _HASHES.index(hash.lower()), int(bool(compatible)))
        self._lock = threading.RLock()
        self.name = f"ecmh-{native.name}-{hash.lower()}"
        self.digest_size = self._set.digest_bytes
        if data is not None:
            self.update(data)

    def update(self, data: Buffer, times: int = 1) -> None:
        """Adds one element, so many times."""
        if not -(2**63) <= operator.index(times) < 2**63:
            raise ValueError("times must be from -2^63 to 2^63 - 1")
        with self._lock:
            self._set.add(_bytes_like(data), times)

    def remove(self, data: Buffer) -> None:
        """Removes one element. If it was never added, its count becomes negative."""
        self.update(data, -1)

    def update_many(self, elements: Iterable[Buffer]) -> None:
        """Adds each element, more quickly than a loop would. On a fault it adds none."""
        added = MultisetHash(**self._settings)
        rest = iter(elements)
        while batch := list(itertools.islice(rest, _BATCH)):
            added._set.add_many(batch)
        self.merge(added)

    @contextlib.contextmanager
    def _with(self, other: MultisetHash) -> Iterator[None]:
        if not isinstance(other, MultisetHash):
            raise TypeError(f"the other must be a MultisetHash, not {type(other).__name__}")
        # In one order, so that two threads cannot wait for each other.
        first, second = sorted((self._lock, other._lock), key=id)
        with first, second:
            yield

    def merge(self, other: MultisetHash) -> None:
        """Adds all the elements of another, which has the same curve and hash."""
        with self._with(other):
            self._set.merge(other._set)

    def subtract(self, other: MultisetHash) -> None:
        """The reverse of `merge`."""
        with self._with(other):
            self._set.subtract(other._set)

    def digest(self) -> bytes:
        """The digest of the elements so far. More may be added afterwards."""
        with self._lock:
            return self._set.digest()

    def hexdigest(self) -> str:
        """The digest in hex digits."""
        return self.digest().hex()

    def copy(self) -> MultisetHash:
        """Another hash with the same elements."""
        other = MultisetHash(**self._settings)
        other.merge(self)
        return other

    def load_digest(self, digest: Buffer) -> None:
        """Replaces the elements by those behind a digest, which cannot show its curve or hash."""
        with self._lock:
            self._set.load_digest(digest)

    def save(self) -> str:
        """One line of text, which records the curve and the hash beside the digest."""
        with self._lock:
            return self._set.save()

    def resume(self, saved: str) -> None:
        """Replaces the elements by those of a line from `save`, or from `ecc_hash --save`."""
        with self._lock:
            self._set.resume(saved)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, MultisetHash):
            return NotImplemented
        with self._with(other):
            alike = (
                self.name == other.name
                and self._settings["compatible"] == other._settings["compatible"]
            )
            return alike and self._set.equals(other._set)

    def __repr__(self) -> str:
        return f"<gfjit.MultisetHash {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickle.multiset, (_pickle.VERSION, self._settings, self.save())
