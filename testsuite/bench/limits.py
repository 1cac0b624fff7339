# SPDX-License-Identifier: GPL-2.0-or-later
"""Loads that are too heavy for the test suite. Each fails if it loses an event."""

import re

from harness import Bench, expect, find

SCRIPTS = 100
STATISTICS, TOP_CALLS = 100_000, 1_200_000
GROWING_KEYS, GROWTH_ROUNDS, GROWTH = 40_000, 28, "0123456789abcdef"
WATCH_MICROSECONDS = 100

TOP = f"""global a, calls, total, most
probe syscall.getppid {{ a[calls[tid()]++ % {STATISTICS}] <<< 1 }}
function report() {{
    foreach (k in a-) {{ printf("%d %d\\n", k, @count(a[k])); total += @count(a[k]); keys++ }}
    if (keys > most) most = keys
    delete a
}}
probe timer.s(1) {{ report() }}
probe end {{ report(); printf("events %d\\nmost %d\\n", total, most) }}"""

# On the only CPU, a timer is late by as long as interrupts were off.
WATCH = f"""global last, longest
probe timer.us({WATCH_MICROSECONDS}) {{
    now = local_clock_ns()
    if (last && now - last > longest) longest = now - last
    last = now
}}
probe end {{ printf("longest %d\\n", longest) }}"""

GROWING = f"""global a, n
probe syscall.getppid {{ a[n++ % {GROWING_KEYS}] .= "{GROWTH}" }}
probe end {{
    foreach (k in a) bytes += strlen(a[k])
    printf("events %d\\nbytes %d\\n", n, bytes)
}}"""


def events(output: str, least: int) -> int:
    """Shells ask for their parent too."""
    count = int(find(r"^events (\d+)", output))
    expect("the warnings", re.findall(r"^WARNING.*", output, re.MULTILINE), [])
    expect("whether every call was seen", count >= least, True)
    return count


def measure_arrays(bench: Bench) -> None:
    top, watch, growing = (
        bench.spile_module(name, "-e", script)
        for name, script in {"top": TOP, "watch": WATCH, "growing": GROWING}.items()
    )
    growths = GROWING_KEYS * GROWTH_ROUNDS
    (bench.folder / "top.sh").write_text(
        f"{top} -o /run/top -c '{bench.hits} getppid 6 {TOP_CALLS} 1' 2>&1; tail -n 2 /run/top"
    )
    results = bench.guest(
        {
            "top": f"{watch} -c 'sh top.sh'",
            "growing": f"{growing} -c '{bench.hits} getppid 6 {growths} 1' 2>&1",
        },
        counts_instructions=True,
    )
    events(results["top"], TOP_CALLS)
    most, longest = (int(find(rf"^{name} (\d+)", results["top"])) for name in ("most", "longest"))
    print(
        f"A report of {most:,} sorted statistics each second loses no event. Ticks of a "
        f"{WATCH_MICROSECONDS} us timer are at most {longest:,} instructions apart."
    )
    size = int(find(r"^bytes (\d+)", results["growing"]))
    expect("the strings' size", size, events(results["growing"], growths) * len(GROWTH))
    print(f"{GROWING_KEYS:,} strings grow to {size / 2**20:.0f} MB, and no event is lost.")


def measure_scripts(bench: Bench) -> None:
    script = 'global n probe begin { log("up") } probe syscall.getppid { n++ } '
    script += 'probe end { printf("events %d\\n", n) }'
    starts = "".join(
        f"{bench.spile_module(f'many{i}', '-e', script)} -s 1 >/run/many{i} &\n"
        f"until [ -s /run/many{i} ]; do kill -0 $!; sleep 0.2; done\n"
        for i in range(SCRIPTS)
    )
    output = bench.guest(
        {"all": f"{starts}{bench.hits} getppid 6 1000 1; kill $(jobs -p); wait; cat /run/many*"},
        counts_instructions=False,
    )["all"]
    counts = [int(count) for count in re.findall(r"^events (\d+)", output, re.MULTILINE)]
    expect("the scripts that saw every call", sum(count > 1000 for count in counts), SCRIPTS)
    print(f"{SCRIPTS} scripts run at once, and each sees every event.\n", flush=True)


def measure(bench: Bench) -> None:
    measure_arrays(bench)
    measure_scripts(bench)
