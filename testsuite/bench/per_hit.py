# SPDX-License-Identifier: GPL-2.0-or-later
"""
Guest instructions for each hit, timed from inside the traced program. A tracer starts once for
all of its cases, each of which probes its own copy of the program.
"""

import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean
from typing import Callable

from harness import HERE, LIBC, PEERS, Bench, BenchError, expect, find, print_table

HITS = 30000
FEWER_HITS = 3000  # for hits that are costly to emulate
# A walk's cost depends on where pages divide the stack, which changes from run to run.
STACK_RUNS = 6
DEPTHS = (8, 16, 32, 64, 128, 320)
COLD_STACKS = 4000
SAMPLING_HZ = 5000


@dataclass(frozen=True)
class Case:
    kind: str  # a key of HANDLERS
    depth: int = 32
    hits: int = HITS
    stacks: int = 1
    runs: int = 1

    @property
    def arguments(self) -> str:
        return f"call {self.depth} {self.hits} {self.stacks}"

    @property
    def events(self) -> int:
        return self.runs * (self.hits + 1)


@dataclass(frozen=True)
class Handler:
    script: str
    bpftrace: str


HANDLERS = {
    "count": Handler("n++", "@n = count()"),
    "statistic": Handler("a[execname(), pid()] <<< 5", "@a[comm, pid] = stats(5)"),
    "stack": Handler("a[ubacktrace()] <<< 1", "@s[ustack] = count()"),
    "print": Handler(
        r'printf("%s %d %d\n", execname(), pid(), 7)', r'printf("%s %d %d\n", comm, pid, 7)'
    ),
}

# Each prints the number of events that its handler saw, and the stack's also what it stored.
REPORTS = {
    "count": 'global n probe end { printf("events N %d\\n", n) }',
    "statistic": "global a probe end { foreach ([e, p] in a) t += @count(a[e, p])\n"
    '  printf("events N %d\\n", t) }',
    "stack": "global a probe end { foreach (b in a) { t += @count(a[b]); k++ }\n"
    '  printf("events N %d\\nkeys N %d\\n", t, k)\n'
    '  foreach (b in a limit 1) { println("stack N"); print_ustack(b) } }',
    "print": "",
}


@dataclass(frozen=True)
class Trial:
    """One tracer's run over some cases."""

    name: str
    cases: list[Case]
    program: Path

    def copy(self, number: int) -> Path:
        return self.program.with_name(f"{self.name}{number}")

    def jobs(self, tracer: Callable[[str], str], prints_apart: bool = False) -> dict[str, str]:
        """
        `tracer` makes the command that traces a command, and writes to /run/output. A tracer that
        loses output when flooded needs `prints_apart`: a second start, for the last case.
        """
        lines = [
            f"{self.copy(number)} {case.arguments} 2>>/run/{self.name}.times\n" * case.runs
            for number, case in enumerate(self.cases)
        ]
        commands = ""
        for part, batch in enumerate([lines[:-1], lines[-1:]] if prints_apart else [lines]):
            script = self.program.with_name(f"{self.name}-{part}.sh")
            script.write_text("".join(batch))
            commands += f"{tracer(f'/bin/sh {script.name}')}; cat /run/output; rm /run/output\n"
        return {
            f"{self.name} untraced": "\n".join(
                f"{self.program} {case.arguments}" for case in self.cases
            ),
            f"{self.name} output": commands,
            f"{self.name} traced": f"cat /run/{self.name}.times",
        }

    def costs(self, results: dict[str, str]) -> list[float]:
        """Instructions for each hit, above those of the untraced program."""
        traced = iter(elapsed(results[f"{self.name} traced"]))
        return [
            (mean(next(traced) for _ in range(case.runs)) - untraced) / case.hits
            for case, untraced in zip(self.cases, elapsed(results[f"{self.name} untraced"]))
        ]

    def output(self, results: dict[str, str]) -> str:
        return results[f"{self.name} output"]

    def printed_lines(self, results: dict[str, str], number: int) -> int:
        return len(re.findall(rf"^{self.name}{number} \d+ 7$", self.output(results), re.MULTILINE))


def new_trial(name: str, cases: list[Case], program: Path) -> Trial:
    trial = Trial(name, cases, program)
    for number in range(len(cases)):
        shutil.copy(program, trial.copy(number))
    return trial


def elapsed(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"^elapsed (\d+)", text, re.MULTILINE)]


def script_for(trial: Trial) -> str:
    parts = []
    for number, case in enumerate(trial.cases):
        body = f"{{ {HANDLERS[case.kind].script} }}\n{REPORTS[case.kind]}\n"
        body = re.sub(r"(?<!\\)\b[an]\b", rf"\g<0>{number}", body).replace(" N", f" {number}")
        parts.append(f'probe process("{trial.copy(number)}").function("leaf") {body}')
    return "".join(parts)


def staprun_jobs(trial: Trial, staprun: str, prints_apart: bool = False) -> dict[str, str]:
    return trial.jobs(lambda command: f"{staprun} -o /run/output -c '{command}'", prints_apart)


def floor_jobs(bench: Bench) -> tuple[Trial, dict[str, str]]:
    trial = new_trial("floor", [Case("count")], bench.hits)
    offset = find(r"^(\w+) T leaf$", bench.run(["nm", bench.hits]).output)
    staprun = bench.spile_module(
        "floor", "-g", HERE / "bare_uprobe.stp", trial.copy(0), f"0x{offset}"
    )
    return trial, staprun_jobs(trial, staprun)


def events_seen(trial: Trial, results: dict[str, str], number: int) -> int:
    if trial.cases[number].kind == "print":
        return trial.printed_lines(results, number)
    return int(find(rf"^events {number} (\d+)", trial.output(results)))


def frames_of(output: str, label: str) -> list[str]:
    return find(rf"^stack {label}\n((?: 0x.*\n)*)", output).splitlines()


def check_whole(frames: list[str], innermost: str, depth: int) -> None:
    names = [find(r" : (\w+)", frame) for frame in frames]
    expect("the stack", (names[:1], len(names), names[-1:]), ([innermost], depth, ["_start"]))


def check_spile(trial: Trial, results: dict[str, str]) -> None:
    output = trial.output(results)
    expect("the number of warnings", re.findall(r"^WARNING.*", output, re.MULTILINE), [])
    for number, case in enumerate(trial.cases):
        expect(f"the count of {case}", events_seen(trial, results, number), case.events)
        if case.kind == "stack":
            expect("the number of stacks", int(find(rf"^keys {number} (\d+)", output)), case.stacks)
            check_whole(frames_of(output, str(number)), "leaf", case.depth)


def cell(cost: float, seen: int, case: Case) -> str:
    expect(f"whether {case} had any event", seen > 0, True)
    lost = case.events - seen
    return f"{cost:,.0f}" + (f", losing {lost / case.events:.0%}" if lost else "")


def bpftrace_jobs(trial: Trial) -> dict[str, str]:
    program = " ".join(
        f"uprobe:{trial.copy(number)}:leaf {{ {HANDLERS[case.kind].bpftrace} }}"
        for number, case in enumerate(trial.cases)
    )
    # With -c, its probes would not apply to the command's children.
    return trial.jobs(
        lambda command: f"{PEERS['bpftrace']} -o /run/output -e '{program}' 2>/run/messages &\n"
        "until grep -qs ^Attached /run/messages /run/output; do kill -0 $!; sleep 0.1; done\n"
        f"{command}; kill -TERM $!; wait $!"
    )


def bpftrace_events(trial: Trial, results: dict[str, str], number: int) -> int:
    totals = {"count": r"^@n: (\d+)", "statistic": r"^@a\[.*count\D+(\d+)", "stack": r"^\]: (\d+)"}
    kind = trial.cases[number].kind
    if kind == "print":
        return trial.printed_lines(results, number)
    return sum(map(int, re.findall(totals[kind], trial.output(results), re.MULTILINE)))


def dwarf_stack_jobs(trial: Trial) -> dict[str, str]:
    """bpftrace has unwind tables only for the process that it starts, so no shell comes between."""
    program, arguments = trial.copy(0), trial.cases[0].arguments
    return {
        f"{trial.name} untraced": f"{program} {arguments}",
        f"{trial.name} traced": f"{PEERS['bpftrace']} -c '{program} {arguments}' "
        f"-e 'uprobe:{program}:leaf {{ @s[dw_ustack] = count() }}' 2>&1",
    }


def dwarf_stack_summary(trial: Trial, results: dict[str, str], floor: float) -> str:
    output = results[f"{trial.name} traced"]
    stacks = re.findall(r"^@s\[\n((?:\s.*\n)*)\]: (\d+)", output, re.MULTILINE)
    if not stacks:
        raise BenchError(f"bpftrace took no stack:\n{output}")
    depth = max(stacks, key=lambda stack: int(stack[1]))[0].count("\n")
    seen = sum(int(count) for _, count in stacks)
    return (
        f"bpftrace's `dw_ustack`, without frame pointers: "
        f"{cell(trial.costs(results)[0] - floor, seen, trial.cases[0])} instructions, "
        f"for {depth} frames.\n"
    )


def perf_jobs(trial: Trial) -> dict[str, str]:
    perf = PEERS["perf"]
    return trial.jobs(
        lambda command: f"{perf} probe -q -x {trial.copy(0)} bench:leaf=leaf; {perf} record -N -B "
        f"-m 32M -e bench:leaf --call-graph dwarf -o /run/perf.data {command} 2>/run/output; "
        f"wc -c /run/perf.data; {perf} report --stats -i /run/perf.data"
    )


def perf_summary(trial: Trial, results: dict[str, str], floor: float) -> str:
    output, case = trial.output(results), trial.cases[0]
    size = int(find(r"^(\d+) /run/perf.data", output))
    seen = int(find(r"SAMPLE events: +(\d+)", output))
    return (
        f"`perf record --call-graph dwarf` on the same stack: "
        f"{cell(trial.costs(results)[0] - floor, seen, case)} instructions, and "
        f"{size / seen / 1000:.1f} kB of output, for each hit.\n"
    )


def measure_handlers(bench: Bench) -> None:
    cases = [Case(kind) for kind in HANDLERS]
    floor_trial, jobs = floor_jobs(bench)
    ours = new_trial(
        "spile",
        [replace(case, runs=STACK_RUNS) if case.kind == "stack" else case for case in cases],
        bench.hits,
    )
    jobs |= staprun_jobs(ours, bench.spile_module("ours", "-e", script_for(ours)))
    columns = {"Spile": (ours, events_seen)}
    if "systemtap" in bench.peers:
        trial = new_trial(
            "stap",
            [replace(case, hits=FEWER_HITS) if case.kind == "stack" else case for case in cases],
            bench.hits,
        )
        jobs |= staprun_jobs(
            trial,
            bench.systemtap_module(
                "-DSTP_NO_OVERLOAD", "-DMAXBACKTRACE=64", "-d", LIBC, "-e", script_for(trial)
            ),
            prints_apart=True,
        )
        columns["SystemTap"] = (trial, events_seen)
    dwarf = new_trial("dwarf", [Case("stack", hits=FEWER_HITS)], bench.hits)
    if "bpftrace" in bench.peers:
        trial = new_trial("bpf", cases, bench.compile_hits("framed", "-fno-omit-frame-pointer"))
        jobs |= bpftrace_jobs(trial) | dwarf_stack_jobs(dwarf)
        columns["bpftrace"] = (trial, bpftrace_events)
    perf = new_trial("perf", [Case("stack", hits=FEWER_HITS)], bench.hits)
    if "perf" in bench.peers:
        jobs |= perf_jobs(perf)

    results = bench.guest(jobs, counts_instructions=True)
    check_spile(ours, results)
    floor = floor_trial.costs(results)[0]
    print(f"A uprobe with an empty handler costs {floor:,.0f} instructions. Above that:\n")
    print_table(
        ["Handler", *columns],
        [
            [f"`{HANDLERS[case.kind].script}`"]
            + [
                cell(
                    trial.costs(results)[number] - floor,
                    count(trial, results, number),
                    trial.cases[number],
                )
                for trial, count in columns.values()
            ]
            for number, case in enumerate(cases)
        ],
    )
    if "bpftrace" in bench.peers:
        print(dwarf_stack_summary(dwarf, results, floor))
    if "perf" in bench.peers:
        print(perf_summary(perf, results, floor), flush=True)


def sampling_jobs(bench: Bench) -> dict[str, str]:
    command = f"{bench.hits} spin 32 1 1"
    jobs = {"unsampled": command}
    for kind, report in (
        ("count", "println(n)"),
        ("stack", 'foreach (b in a- limit 1) { println("stack most"); print_ustack(b) }'),
    ):
        script = (
            f"global {'n' if kind == 'count' else 'a'} probe end {{ {report} }} "
            f"probe timer.profile.freq.hz({SAMPLING_HZ}) "
            f"{{ if (pid() == target()) {HANDLERS[kind].script} }}"
        )
        staprun = bench.spile_module(f"sample_{kind}", "-d", bench.hits, "--ldd", "-e", script)
        jobs[f"sampled {kind}"] = f"{staprun} -c '{command}'\n" * STACK_RUNS
    return jobs


def sample_cost(results: dict[str, str], kind: str) -> float:
    sampled = mean(elapsed(results[f"sampled {kind}"]))
    return (sampled - elapsed(results["unsampled"])[0]) / (sampled * SAMPLING_HZ / 1e9)


def measure_stacks(bench: Bench) -> None:
    cases = [Case("stack", depth, FEWER_HITS, runs=STACK_RUNS) for depth in DEPTHS]
    cases.append(Case("stack", stacks=COLD_STACKS))
    floor_trial, jobs = floor_jobs(bench)
    trial = new_trial("depth", cases, bench.hits)
    jobs |= staprun_jobs(trial, bench.spile_module("depths", "-e", script_for(trial)))
    results = bench.guest(jobs | sampling_jobs(bench), counts_instructions=True)
    check_spile(trial, results)
    check_whole(frames_of(results["sampled stack"], "most"), "spin", 32)

    floor = floor_trial.costs(results)[0]
    rows = [
        (
            f"uprobe, {case.stacks:,} different stacks" if case.stacks > 1 else "uprobe, one stack",
            case.depth,
            cost - floor,
        )
        for case, cost in zip(cases, trial.costs(results))
    ]
    counting = sample_cost(results, "count")
    rows.append(("`timer.profile`, one stack", 32, sample_cost(results, "stack") - counting))
    print_table(
        ["Stack as a key", "Frames", "Instructions", "For each frame"],
        [[name, str(depth), f"{cost:,.0f}", f"{cost / depth:.0f}"] for name, depth, cost in rows],
    )
    print(
        f"The last row is above the {counting:,.0f} instructions of a timer interrupt whose "
        "handler only counts.\n",
        flush=True,
    )
