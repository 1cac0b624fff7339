# SPDX-License-Identifier: GPL-2.0-or-later
"""Guest instructions for each sample of a Python stack, timed from inside the sampled program."""

from harness import PEERS, Bench, expect, find, print_table
from per_hit import elapsed

DEPTH, HZ, STEPS = 30, 200, 4_000_000
PYTHON = "/usr/bin/python3 -IS spin.py"

SPIN = f"""import time
def step_1():
    time.sleep(0.2)
    start = time.perf_counter_ns()
    for _ in range({STEPS}):
        pass
    print("elapsed", time.perf_counter_ns() - start, flush=True)
"""
SCRIPT = f"""global a
probe timer.profile.freq.hz({HZ}) {{ if (pid() == target()) a[ubacktrace()] <<< 1 }}
probe end {{
    foreach (b in a- limit 1) print_ustack(b)
    foreach (b in a) if (isinstr(sprint_ustack(b), "step_1 ")) n += @count(a[b])
    printf("samples %d\\n", n)
}}"""


def measure(bench: Bench) -> None:
    callers = "".join(f"def step_{i}():\n    step_{i - 1}()\n" for i in range(2, DEPTH))
    (bench.folder / "spin.py").write_text(f"{SPIN}{callers}step_{DEPTH - 1}()\n")
    staprun = bench.spile_module("python", "-d", "/usr/bin/python3", "--ldd", "-e", SCRIPT)
    jobs = {"bare": PYTHON, "Spile, with native frames": f"{staprun} -c '{PYTHON}'"}
    if "py-spy" in bench.peers:
        for flag in ("", "--nonblocking", "--native"):
            # It may fail to reap the program, once the profile has been written.
            jobs[f"`py-spy record {flag}".strip() + "`"] = (
                f"{PEERS['py-spy']} record {flag} -r {HZ} -f raw -o /run/stacks -- {PYTHON} "
                "2>&1 | cat; cat /run/stacks; "
                "awk '/step_1 / { n += $NF } END { print \"samples\", n }' /run/stacks; "
                "rm /run/stacks"
            )
    results = bench.guest(jobs, counts_instructions=True)
    bare, rows = elapsed(results.pop("bare"))[0], []
    for name, output in results.items():
        expect(f"whether {name} reached the root", f"step_{DEPTH - 1} " in output, True)
        samples = int(find(r"^samples (\d+)", output))
        rows.append([name, f"{samples:,}", f"{(elapsed(output)[0] - bare) / samples:,.0f}"])
    print_table([f"{DEPTH} Python frames", "Samples", "Instructions for each"], rows)
