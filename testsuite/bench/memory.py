# SPDX-License-Identifier: GPL-2.0-or-later
"""The translator's peak memory, and what a running script takes from the kernel."""

import re

from harness import ABSENT, Bench, Words, find, print_table

HELLO = 'probe begin { println("hello") }'
STACKS = HELLO + " global a probe timer.profile { a[ubacktrace()] <<< 1 } probe end { delete a }"
BUFFER_MEGABYTES = 1
KERNEL_MEMORY = "grep -E '^(VmallocUsed|SUnreclaim|Percpu):' /proc/meminfo"


def peak_megabytes(bench: Bench, translator: Words) -> str:
    outcome = bench.run(["/usr/bin/time", "-f", "peak %M", *translator, "-p3", "-e", HELLO])
    return f"{int(find(r'^peak (.*)', outcome.messages)) / 1024:.1f}"


def watching(staprun: str) -> str:
    """The second round counts, because the first fills the kernel's own caches."""
    return (
        f"for round in 1 2; do echo before; {KERNEL_MEMORY}; coproc {{ exec {staprun}; }}\n"
        f'read -r <&"${{COPROC[0]}}"; echo during; {KERNEL_MEMORY}\n'
        "kill $COPROC_PID; wait; sleep 0.5; done"
    )


def kernel_megabytes(output: str) -> str:
    *_, before, during = (
        sum(map(int, re.findall(r"^\w+: +(\d+) kB$", part, re.MULTILINE)))
        for part in re.split(r"^(?:before|during)$", output, flags=re.MULTILINE)
    )
    return f"{(during - before) / 1024 - BUFFER_MEGABYTES:.2f}"


def measure(bench: Bench) -> None:
    scripts = {"hello": HELLO, "sampler": STACKS}
    results = bench.guest(
        {
            name: watching(f"{bench.spile_module(name, '-e', script)} -s {BUFFER_MEGABYTES}")
            for name, script in scripts.items()
        },
        counts_instructions=False,
    )
    theirs = peak_megabytes(bench, bench.systemtap) if "systemtap" in bench.peers else ABSENT
    print_table(
        ["Megabytes", "Spile", "SystemTap"],
        [
            ["Translator's peak, hello-world", peak_megabytes(bench, bench.spile), theirs],
            [
                "Kernel, hello-world, less the output buffer",
                kernel_megabytes(results["hello"]),
                ABSENT,
            ],
            [
                "Kernel, sampling stacks, less the output buffer",
                kernel_megabytes(results["sampler"]),
                ABSENT,
            ],
        ],
    )
