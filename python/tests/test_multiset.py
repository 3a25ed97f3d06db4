"""The multiset hash."""

import concurrent.futures
import pickle

import pytest

from gfjit import MultisetHash

APPLE = "9171f144b8acb572d5ca464d7ee2c87076b2497e4d431f64bad9255419c37905"


def of(elements, **settings):
    made = MultisetHash(**settings)
    made.update_many(elements)
    return made


def test_it_has_the_manners_of_hashlib():
    first = MultisetHash(b"apple")
    second = first.copy()
    second.update(bytearray(b"pear"))
    assert (first.hexdigest(), first.digest_size, first.name) == (APPLE, 32, "ecmh-GLS254-blake2s")
    assert first.digest() == bytes.fromhex(APPLE)
    assert second == of([b"pear", memoryview(b"apple")]) != first
    assert MultisetHash(b"") != MultisetHash()
    with pytest.raises(TypeError, match="encoded"):
        first.update("apple")


def test_removing_merging_and_saving():
    digest = of([b"apple", b"pear", b"fig"])
    digest.update(b"pear", times=2)
    digest.subtract(of([b"pear"] * 3))
    digest.remove(b"fig")
    resumed, loaded = MultisetHash(), MultisetHash()
    resumed.resume(digest.save() + "\r\n")
    loaded.load_digest(digest.digest())
    for each in (digest, resumed, loaded, pickle.loads(pickle.dumps(digest))):
        assert each.hexdigest() == APPLE
    with pytest.raises(ValueError, match="sect163k1"):
        digest.merge(MultisetHash(curve="K-163"))


def test_a_fault_in_a_batch_adds_nothing():
    digest = MultisetHash(b"apple")
    with pytest.raises(TypeError):
        digest.update_many([b"x"] * 5000 + ["text"])
    assert digest.hexdigest() == APPLE


def test_threads_share_one():
    elements = [i.to_bytes(2, "big") * 2000 for i in range(400)]
    shared = MultisetHash()
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        list(pool.map(shared.update, elements))
    assert shared == of(elements)
