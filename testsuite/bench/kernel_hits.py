# SPDX-License-Identifier: GPL-2.0-or-later
"""Guest instructions that a kernel probe adds to getppid(), timed from inside the caller."""

from harness import Bench, expect, find, print_table
from per_hit import elapsed

CALLS = 30000
FUNCTION = 'kernel.function("__task_pid_nr_ns")'
REPORT = 'global n probe end { printf("events %d\\n", @count(n)) }'

SCRIPTS = {
    "function entry, `n <<< 1`": f"probe {FUNCTION} {{ n <<< 1 }}",
    "function return, `n <<< $return`": f"probe {FUNCTION}.return {{ n <<< $return }}",
    "latency by `@entry(gettimeofday_ns())`": f"probe {FUNCTION}.return "
    "{ n <<< gettimeofday_ns() - @entry(gettimeofday_ns()) }",
    "the `sys_enter` tracepoint, `n <<< 1`": 'probe kernel.trace("sys_enter") { n <<< 1 }',
    "latency of a system call, through `t[tid()]`": "global t "
    "probe syscall.getppid { t[tid()] = gettimeofday_ns() } "
    "probe syscall.getppid.return { n <<< gettimeofday_ns() - t[tid()]; delete t[tid()] }",
}


def measure(bench: Bench) -> None:
    command = f"{bench.hits} getppid 6 {CALLS} 1"
    jobs = {"bare": command}
    for number, (title, script) in enumerate(SCRIPTS.items()):
        staprun = bench.spile_module(f"kernel{number}", "-e", f"{REPORT} {script}")
        jobs[title] = f"{staprun} -c '{command}'"
    results = bench.guest(jobs, counts_instructions=True)
    bare = elapsed(results["bare"])[0]
    rows = []
    for title in SCRIPTS:
        events = int(find(r"^events (\d+)", results[title]))
        expect(f"whether {title} saw every call", events > CALLS, True)
        rows.append([title, f"{(elapsed(results[title])[0] - bare) / CALLS:,.0f}"])
    print(f"The loop costs {bare / CALLS:,.0f} instructions a call. Above that:\n")
    print_table(["Handler", "Spile"], rows)
