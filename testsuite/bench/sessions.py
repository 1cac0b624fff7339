# SPDX-License-Identifier: GPL-2.0-or-later
"""How long a run takes to start and to stop, in an emulated guest."""

import re
import shutil
import sys
from statistics import median

from harness import HERE, LIBC, PEERS, Bench, expect, find, print_table

RUNS = 6
MAIN_JOB = (
    'global b; probe process("./app").function("leaf").call { b = ubacktrace() }\n'
    "probe end { print_ustack(b) }"
)


def milliseconds(output: str, start: str, end: str) -> str:
    """The first run only brings the files into memory."""
    starts, ends = (
        re.findall(rf"^{mark} ([\d.]+)", output, re.MULTILINE)[1:] for mark in (start, end)
    )
    if not starts:
        print(output, file=sys.stderr)
        return "failed"
    return f"{median(float(b) - float(a) for a, b in zip(starts, ends)) * 1000:,.0f}"


def timing(command: str) -> str:
    return f"for run in $(seq {RUNS}); do bash {HERE / 'time_session.sh'} {command}; done"


def measure_sessions(bench: Bench) -> None:
    probes = {
        "a tracepoint": (
            'kernel.trace("sched_switch")',
            "tracepoint:sched:sched_switch",
            "pid()",
            "pid",
        ),
        "a uprobe that takes stacks": (
            f'process("{bench.hits}").function("leaf")',
            f"uprobe:{bench.hits}:leaf",
            "ubacktrace()",
            "ustack",
        ),
    }
    jobs = {"load": f"{bench.hits} pace 32 100000000 1 &"}
    for number, (title, (point, their_point, key, their_key)) in enumerate(probes.items()):
        script = (
            f'global a, seen probe {point} {{ a[{key}]++;'
            ' if (seen++ % 256 == 0) println("event") }'
            " probe end { delete a }"
        )
        jobs[f"Spile, {title}"] = timing(
            bench.spile_module(f"session{number}", "-e", script) + " -v"
        )
        if "bpftrace" in bench.peers:
            program = (
                f"{their_point} {{ @a[{their_key}] = count(); if (@seen % 256 == 0) {{ "
                'printf("event\\n"); } @seen++; } END { clear(@a); }'
            )
            jobs[f"bpftrace, {title}"] = timing(
                f"{PEERS['bpftrace']} -v -B line -e '{program}' || true"
            )
    results = bench.guest(jobs | {"unload": "kill %1"}, counts_instructions=False)
    print_table(
        [
            "Milliseconds, emulated",
            "Command to first event",
            "Load to first event",
            "Interrupt to unloaded",
        ],
        [
            [
                name,
                milliseconds(output, "started", "event"),
                milliseconds(output, "loading", "event"),
                milliseconds(output, "interrupted", "ended"),
            ]
            for name, output in results.items()
            if output
        ],
    )


def measure_vm(bench: Bench) -> None:
    bench.make("samples", "SAMPLE_NAMES=app")
    for name in ("app", "libapp.so"):
        shutil.copy(bench.build / "testsuite/programs" / name, bench.folder)
    runs = [
        bench.run([*bench.spile, "--vm", "-d", LIBC, "-e", MAIN_JOB, "-c", "./app"])
        for _ in range(3)
    ]
    for run in runs:
        expect("the outermost frame", find(r" : (\w+).*\n\Z", run.output), "_start")
    best = min(runs[1:], key=lambda run: run.seconds)
    print(
        f"`stap --vm`, from the command to a named stack: {best.seconds:.1f} s "
        f"({best.cpu_seconds:.1f} s of CPU time).\n",
        flush=True,
    )
