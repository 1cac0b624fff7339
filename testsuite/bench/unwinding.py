# SPDX-License-Identifier: GPL-2.0-or-later
"""The walker and the table compiler, on this machine's own CPU, and the share of whole stacks."""

import os
import shutil

from harness import HERE, LIBC, Bench, expect, print_table

WALKER = "walker-bench"


def measure(bench: Bench) -> None:
    bench.make(WALKER)
    compiler = bench.run(["gcc", "-print-prog-name=cc1plus"]).output.strip()
    files = [
        LIBC,
        "/usr/lib/x86_64-linux-gnu/libstdc++.so.6",
        "/usr/bin/python3",
        compiler,
        shutil.which("node") or "",
    ]
    output = bench.run([bench.build / WALKER, *filter(os.path.exists, files)]).output
    rows = [line.split("\t") for line in output.splitlines()]
    walks = [row[1:] for row in rows if row[0] == "walk"]
    expect("whether every walk reached the root", all(int(row[1]) > 0 for row in walks), True)
    print_table(["Unwinder", "Frames", "ns a frame"], walks)
    print_table(
        ["File", "Table, kB", "Share of `.eh_frame` and its header", "Compiled, ms", "Cached, ms"],
        [row[1:] for row in rows if row[0] == "table"],
    )


def measure_roots(bench: Bench) -> None:
    output = bench.run([HERE / "complete-stacks", bench.release]).output
    print(f"```text\n{output}```\n", flush=True)
