# SPDX-License-Identifier: GPL-2.0-or-later
"""How the common uses of globals scale, with real threads for CPUs; see threads.c."""

from harness import HERE, Bench, expect, find, print_table

TRIES = 3
MANY_CPUS, KEYS = 256, 1000

# A handler, its globals, and the number of its runs as the end probe finds it.
IDIOMS = {
    "`n++`": ("n++", "n", "n"),
    "`s <<< v`": ("s <<< 5", "s", "@count(s)"),
    "`c[execname()]++`": ("c[execname()]++", "c", 'c["threads"]'),
    "`a[execname()] <<< v`": ("a[execname()] <<< 5", "a", '@count(a["threads"])'),
    "`n += r`, where `r` is written rarely": ("n += r", "n, r = 1", "n"),
    "`t[tid()]`, allocated, read and deleted": (
        "t[tid()] = 1; n += t[tid()]; delete t[tid()]",
        "t, n",
        "n",
    ),
    "`if (++n < 0)`, which needs the one lock": ("if (++n < 0) next", "n", "n"),
}
RARE_WRITER = "probe timer.s(1) { r = 1 }"


def compile_script(bench: Bench, cpus: int, script: str) -> None:
    (bench.folder / "script.c").write_text(bench.run([*bench.spile, "-p3", "-e", script]).output)
    bench.run(["make", "-s", "-f", HERE / "threads.mk", f"CPUS={cpus}", "CFLAGS=-O2"])


def nanoseconds(bench: Bench, mode: str) -> float:
    output = bench.run(["./threads", mode]).output
    expect("the count", find(r"^counted (\d+)", output), find(r"^runs (\d+)", output))
    return float(find(r"^nanoseconds (.*)", output))


def scripts(bench: Bench) -> dict[str, str]:
    sources = {
        title: f"global {names} probe timer.profile {{ {handler} }} "
        f'probe end {{ println("counted ", {count}) }} {RARE_WRITER * ("r = " in names)}'
        for title, (handler, names, count) in IDIOMS.items()
    }
    calls = {
        "a program's function": f'process("{bench.hits}").function("leaf")',
        "a system call": "syscall.getppid",
    }
    for title, point in calls.items():
        sources[f"`@entry`, in {title}"] = (
            f"global n probe {point}.return {{ n += @entry(tid()) == tid() }} "
            'probe end { println("counted ", n) }'
        )
    return sources


def measure_idioms(bench: Bench) -> None:
    rows = []
    for title, script in scripts(bench).items():
        compile_script(bench, 2, script)
        tries = [(nanoseconds(bench, "apart"), nanoseconds(bench, "share")) for _ in range(TRIES)]
        apart, shared = min(pair[0] for pair in tries), min(pair[1] for pair in tries)
        rows.append([title, f"{apart:.1f}", f"{shared:.1f}", f"{apart / shared:.0%}"])
    print_table(["Nanoseconds for each run", "Two processes", "Two threads", "Throughput"], rows)


def measure_histograms(bench: Bench) -> None:
    compile_script(
        bench,
        MANY_CPUS,
        f"global a probe timer.profile {{ for (i = 0; i < {KEYS}; i++) a[i] <<< i }} "
        "probe end { foreach (k in a) n += @count(a[k]); "
        'println("counted ", n); print(@hist_log(a[1])) }',
    )
    output = bench.run(["./threads", "turns", "1"]).output
    expect("the count", int(find(r"^counted (\d+)", output)), MANY_CPUS * KEYS)
    megabytes = int(find(r"^heap (\d+)", output)) / 2**20
    print(f"{MANY_CPUS} CPUs with {KEYS:,} histograms take {megabytes:.0f} MB.\n", flush=True)


def measure(bench: Bench) -> None:
    measure_idioms(bench)
    measure_histograms(bench)
