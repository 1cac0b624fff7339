# SPDX-License-Identifier: GPL-2.0-or-later
"""How long a run takes to start and to stop, in an emulated guest."""

import re
import shutil
import sys
from statistics import median

from harness import HERE, LIBC, PEERS, Bench, expect, find, print_table

ROUNDS, RUNS_IN_TURN = 3, 3
MAIN_JOB = (
    'global b; probe process("./app").function("leaf").call { b = ubacktrace() }\n'
    "probe end { print_ustack(b) }"
)


def milliseconds(output: str, start: str, end: str) -> str:
    starts, ends = (re.findall(rf"^{mark} ([\d.]+)", output, re.MULTILINE) for mark in (start, end))
    if not starts:
        print(output, file=sys.stderr)
        return "failed"
    return f"{median(float(b) - float(a) for a, b in zip(starts, ends)) * 1000:,.0f}"


def session_commands(bench: Bench) -> dict[str, str]:
    """Each runs a tracer once, and prints the time of each step."""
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
    timed = f"LD_PRELOAD=./load_start.so bash {HERE / 'time_session.sh'}"
    commands = {}
    for number, (title, (point, their_point, key, their_key)) in enumerate(probes.items()):
        script = (
            f'global a, seen probe {point} {{ a[{key}]++;'
            ' if (seen++ % 256 == 0) println("event") }'
            " probe end { delete a }"
        )
        staprun = bench.spile_module(f"session{number}", "-e", script)
        commands[f"Spile, {title}"] = f"{timed} {staprun}"
        if "bpftrace" in bench.peers:
            program = (
                f"{their_point} {{ @a[{their_key}] = count(); if (@seen % 256 == 0) {{ "
                'printf("event\\n"); } @seen++; } END { clear(@a); }'
            )
            commands[f"bpftrace, {title}"] = (
                f"{timed} {PEERS['bpftrace']} -B line -e '{program}' || true"
            )
    return commands


def turn(command: str) -> str:
    """The first run only fills the caches, the emulator's among them."""
    return f"{{ {command}; }} >/dev/null; for run in $(seq {RUNS_IN_TURN}); do {command}; done"


def measure_sessions(bench: Bench) -> None:
    """The tracers take turns, so that other work on this machine slows them alike."""
    bench.run(["gcc", "-O2", "-shared", "-fPIC", "-o", "load_start.so", HERE / "load_start.c"])
    commands = session_commands(bench)
    jobs = {f"{name} {i}": turn(commands[name]) for i in range(ROUNDS) for name in commands}
    outputs = bench.guest(
        {"load": f"{bench.hits} pace 32 100000000 1 &"} | jobs | {"unload": "kill %1"},
        counts_instructions=False,
    )
    results = {name: "".join(outputs[f"{name} {i}"] for i in range(ROUNDS)) for name in commands}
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
