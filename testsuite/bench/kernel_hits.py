# SPDX-License-Identifier: GPL-2.0-or-later
"""Guest instructions that a kernel probe adds to getppid(), timed from inside the caller."""

from harness import PEERS, Bench, expect, find, print_table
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

# The same, in order.
PROGRAMS = (
    "fentry:vmlinux:__task_pid_nr_ns { @n = stats(1) }",
    "fexit:vmlinux:__task_pid_nr_ns { @n = stats(retval) }",
    "fentry:vmlinux:__task_pid_nr_ns { @t[tid] = nsecs } fexit:vmlinux:__task_pid_nr_ns "
    "{ @n = stats(nsecs - @t[tid]); $_ = delete(@t, tid) }",
    "rawtracepoint:vmlinux:sys_enter { @n = stats(1) }",
    "tracepoint:syscalls:sys_enter_getppid { @t[tid] = nsecs } "
    "tracepoint:syscalls:sys_exit_getppid { @n = stats(nsecs - @t[tid]); $_ = delete(@t, tid) }",
)
EVENTS = {"Spile": r"^events (\d+)", "bpftrace": r"^@n: .*count\D+(\d+)"}


def measure(bench: Bench) -> None:
    command = f"{bench.hits} getppid 6 {CALLS} 1"
    jobs = {"bare": command}
    for number, (title, script) in enumerate(SCRIPTS.items()):
        staprun = bench.spile_module(f"kernel{number}", "-e", f"{REPORT} {script}")
        jobs[f"Spile, {title}"] = f"{staprun} -c '{command}'"
    tracers = ["Spile"]
    if "bpftrace" in bench.peers:
        tracers.append("bpftrace")
        for title, program in zip(SCRIPTS, PROGRAMS):
            jobs[f"bpftrace, {title}"] = f"{PEERS['bpftrace']} -e '{program}' -c '{command}'"
    results = bench.guest(jobs, counts_instructions=True)
    bare = elapsed(results["bare"])[0]

    def cost(tracer: str, title: str) -> str:
        output = results[f"{tracer}, {title}"]
        events = int(find(EVENTS[tracer], output))
        expect(f"whether {tracer}'s {title} saw every call", events > CALLS, True)
        return f"{(elapsed(output)[0] - bare) / CALLS:,.0f}"

    rows = [[title, *(cost(tracer, title) for tracer in tracers)] for title in SCRIPTS]
    print(f"The loop costs {bare / CALLS:,.0f} instructions a call. Above that:\n")
    print_table(["Handler", *tracers], rows)
