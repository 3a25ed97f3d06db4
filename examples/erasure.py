"""Splits a megabyte into ten shards, adds four of parity, loses four, and gets the data back."""

import numpy as np

import gfjit

DATA, PARITY = 10, 4


def main() -> None:
    field = gfjit.GF(2**8)
    message = np.random.default_rng(1).integers(256, size=(DATA, 100_000), dtype=np.uint8)
    data = field(message, copy=False)

    # Any ten rows of the identity above a Cauchy matrix can be inverted.
    cauchy = np.add.outer(field.Range(DATA, DATA + PARITY), field.Range(0, DATA)) ** -1
    code = np.concatenate([field.Identity(DATA), cauchy])
    shards = code @ data

    kept = [1, 2, 4, 5, 7, 8, 10, 11, 12, 13]
    repaired = np.linalg.inv(code[kept]) @ shards[kept]
    if not np.array_equal(repaired, message):
        raise SystemExit("the repair failed")

    rows = gfjit.MultisetHash()
    rows.update_many(np.asarray(repaired))
    print(
        f"Repaired {repaired.size:,} bytes from shards {kept}; their digest is {rows.hexdigest()}"
    )


if __name__ == "__main__":
    main()
