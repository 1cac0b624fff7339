# SPDX-License-Identifier: GPL-2.0-or-later
"""Guest instructions for each element, as an array grows."""

from harness import HERE, Bench, expect, find, print_table

SIZES = (1000, 30000, 1000000)
OPERATIONS = {
    "insert": "`a[k] = v`, new key",
    "read": "`a[k]`",
    "accumulate": "`s[k] <<< v`, a different key each time",
    "limit": "`foreach (k in a- limit 10)`",
    "sort": "`foreach (k in a+)`",
    "delete": "`delete a[k]`",
}


def measure(bench: Bench) -> None:
    staprun = bench.spile_module("scale", "-DMAXACTION=100000000", HERE / "scale.stp")
    results = bench.guest(
        {str(size): f"{staprun} size={size}" for size in SIZES}, counts_instructions=True
    )
    for output in results.values():
        expect("the number of wrong results", find(r"^wrong (\d+)", output), "0")
    print_table(
        ["For each element", *(f"{size:,} elements" for size in SIZES)],
        [
            [title, *(find(rf"^{name} (\d+)", output) for output in results.values())]
            for name, title in OPERATIONS.items()
        ],
    )
