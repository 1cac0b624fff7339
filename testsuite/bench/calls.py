# SPDX-License-Identifier: GPL-2.0-or-later
"""Guest instructions that probes on a program's functions add to a call, traps included."""

from dataclasses import dataclass

from harness import HERE, Bench, expect, find, print_table
from per_hit import elapsed

CALLS = 10000
FUNCTIONS = ("leaf", "framed")


@dataclass(frozen=True)
class Row:
    title: str
    point: str
    body: str = "n++"
    flag: str = "-fcf-protection=none"
    is_target: bool = True


ROWS = (
    Row("Entry", "call"),
    Row("Entry, built with `-fcf-protection`", "call", flag="-fcf-protection"),
    Row("Return, under `-c`, with DWARF and no tail calls", "return"),
    Row("Return, otherwise", "return", is_target=False),
    Row("Return, with `@entry`", "return", "n += @entry($number) >= 0"),
)


def jobs_of(bench: Bench, number: int, row: Row) -> dict[str, str]:
    name = f"calls{number}"
    bench.run(["gcc", "-O2", "-g", row.flag, "-o", name, HERE / "calls.c"])
    points = ", ".join(f'process("./{name}").function("{each}").{row.point}' for each in FUNCTIONS)
    script = f'global n probe {points} {{ {row.body} }} probe end {{ println("events ", n) }}'
    staprun = bench.spile_module(name, "-e", script)
    command = f"./{name} {CALLS}"
    return {
        f"{row.title} untraced": command,
        row.title: f"{staprun} -c '{command}'"
        if row.is_target
        else f"{staprun} -v 2>{name}.log & until grep -qs 'are armed' {name}.log; "
        f"do kill -0 $!; sleep 0.1; done; {command}; kill $!; wait $!",
    }


def measure(bench: Bench) -> None:
    jobs: dict[str, str] = {}
    for number, row in enumerate(ROWS):
        jobs |= jobs_of(bench, number, row)
    results = bench.guest(jobs, counts_instructions=True)

    def cells(title: str) -> list[str]:
        events = int(find(r"^events (\d+)", results[title]))
        expect(f"the count of {title}", events, len(FUNCTIONS) * (CALLS + 1))
        times = zip(elapsed(results[title]), elapsed(results[f"{title} untraced"]))
        return [title, *(f"{(traced - bare) / CALLS:,.0f}" for traced, bare in times)]

    print_table(
        ["Probe", "Leaf function", "Function with a frame"], [cells(row.title) for row in ROWS]
    )
