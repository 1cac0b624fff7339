# SPDX-License-Identifier: GPL-2.0-or-later
"""The CPU time from a script to its module, with `stap -p4`."""

import secrets
import sys
from operator import attrgetter

from harness import ABSENT, LIBC, Bench, Outcome, Words, find, print_table

OUR_RUNS = 7
CROWD_RUNS = FIRST_RUNS = 3
FUNCTIONS = 200_000
NUMBER = "NUMBER"  # in a script; a new one each time keeps the module out of the caches
HELLO = ["-e", 'probe begin { printf("hello %d\\n", NUMBER); exit() }']


def has_debuginfo(bench: Bench) -> bool:
    return bool(bench.ask_kernels('find_kernel_debuginfo "$1"', bench.release))


def scripts(bench: Bench) -> dict[str, list[str]]:
    chosen = {
        "hello-world": HELLO,
        "stacks, with `-d` libc": [
            "-d",
            LIBC,
            "-e",
            f'global a probe process("{bench.hits}").function("leaf")'
            " { a[ubacktrace()] <<< NUMBER }"
            " probe end { foreach (b in a- limit 5) print_ustack(b) }",
        ],
        "`syscall.*`": ["-e", "global a probe syscall.* { a[name] <<< NUMBER }"],
        "`syscall.*` with `argstr`": [
            "-e",
            'probe syscall.* { printf("%s(%s) %d\\n", name, argstr, NUMBER) }',
        ],
    }
    if has_debuginfo(bench):
        chosen["a kernel function, by debuginfo"] = [
            "-e",
            'probe kernel.function("vfs_read") { println($file->f_flags + NUMBER) }',
        ]
    else:
        print(f"Leaving kernel functions out: {bench.release} has no debuginfo.", file=sys.stderr)
    return chosen


def renewed(words: list[str]) -> list[str]:
    return [word.replace(NUMBER, str(secrets.randbits(31))) for word in words]


def build(bench: Bench, translator: Words, words: list[str], **variables: str) -> Outcome:
    return bench.run([*translator, "-p4", *words], **variables)


def median(outcomes: list[Outcome]) -> Outcome:
    return sorted(outcomes, key=attrgetter("cpu_seconds"))[len(outcomes) // 2]


def systemtap_warm(bench: Bench, title: str, words: list[str]) -> Outcome:
    """The first build of each kind of script fills caches, and is made only once on a machine."""
    marker = bench.systemtap_home / f"warm {title}"
    if not marker.exists():
        print(f"SystemTap builds {title} for the first time.", file=sys.stderr)
        build(bench, bench.systemtap, renewed(words))
        marker.touch()
    return build(bench, bench.systemtap, renewed(words))


def row(title: str, ours: Outcome, theirs: Outcome | None) -> list[str]:
    cells = [title, f"{ours.cpu_seconds:.3f}"]
    if not theirs:
        return cells + [ABSENT] * 2
    return cells + [f"{theirs.cpu_seconds:.2f}", f"{theirs.cpu_seconds / ours.cpu_seconds:.1f}"]


def measure(bench: Bench) -> None:
    compares = "systemtap" in bench.peers
    caches = [{"XDG_CACHE_HOME": str(bench.folder / f"cache{run}")} for run in range(FIRST_RUNS)]
    cache = caches[0]
    hello = renewed(HELLO)
    first = median([build(bench, bench.spile, hello, **each) for each in caches])
    theirs = None
    if compares:
        empty = {"SYSTEMTAP_DIR": str(bench.folder / "systemtap-cache")}
        theirs = build(bench, bench.systemtap, hello, **empty)
    rows = [row("First build for a kernel, hello-world", first, theirs)]
    rows.append(
        row(
            "Unchanged hello-world",
            median([build(bench, bench.spile, hello, **cache) for _ in range(OUR_RUNS)]),
            build(bench, bench.systemtap, hello, **empty) if compares else None,
        )
    )
    for title, words in scripts(bench).items():
        words_once = renewed(words)
        build(bench, bench.spile, words_once, **cache)
        new = [build(bench, bench.spile, renewed(words), **cache) for _ in range(OUR_RUNS)]
        # SystemTap resolves syscall.* only with the kernel's symbol table.
        can_compare = compares and ("syscall" not in title or has_debuginfo(bench))
        theirs = systemtap_warm(bench, title, words) if can_compare else None
        rows.append(row(f"New: {title}", median(new), theirs))
        if words is not HELLO:
            same = [build(bench, bench.spile, words_once, **cache) for _ in range(OUR_RUNS)]
            rows.append(row("The same, unchanged", median(same), None))
    print_table(["CPU seconds to a module", "Spile", "SystemTap", "Ratio"], rows)


def library_of_functions(bench: Bench) -> str:
    (bench.folder / "crowd.s").write_text(
        "".join(
            f".globl {name}\n.type {name}, @function\n{name}: nop; ret\n.size {name}, . - {name}\n"
            for name in (f"function_{number}" for number in range(FUNCTIONS))
        )
    )
    bench.run(["gcc", "-shared", "-nostdlib", "-z", "noexecstack", "-o", "crowd.so", "crowd.s"])
    return "./crowd.so"


def measure_crowds(bench: Bench) -> None:
    crowds = {
        "`n++` in every function of a generated library": "global n probe "
        f'process("{library_of_functions(bench)}").function("*") {{ n += NUMBER }}',
        "`$$parms` in every function of libc": f'probe process("{LIBC}").function("*") '
        "{ println($$parms, NUMBER) }",
    }
    translator = ["/usr/bin/time", "-f", "peak %M", *bench.spile, "-v"]
    rows = []
    for title, script in crowds.items():
        # The first run may compile the runtime.
        runs = [build(bench, translator, renewed(["-e", script])) for _ in range(1 + CROWD_RUNS)]
        run = median(runs[1:])
        probes, peak = (int(find(text, run.messages)) for text in (r"(\d+) probes", r"^peak (.*)"))
        rows.append([title, f"{probes:,}", f"{run.cpu_seconds:.1f}", f"{peak / 1024:.0f}"])
    print_table(["To a module", "Probes", "CPU seconds", "Largest process, MB"], rows)
