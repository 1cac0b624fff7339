# SPDX-License-Identifier: GPL-2.0-or-later
"""What it costs to resolve a kernel function, and to arm and disarm thousands of them."""

import re

from builds import OUR_RUNS, median
from harness import Bench, print_table

ONE_FUNCTION = ["-p2", "-e", 'probe kernel.function("vfs_read") { println($file->f_flags) }']
FAMILIES = ("acpi", "dev", "ext4", "ip", "pci", "tcp", "xfrm")
UPTIME = "cat /proc/uptime"


def measure_resolving(bench: Bench) -> None:
    cache = {"XDG_CACHE_HOME": str(bench.folder / "resolving-cache")}
    sources = {"BTF": "1"}
    if bench.ask_kernels('find_kernel_debuginfo "$1"', bench.release):
        sources["DWARF"] = "0"
    rows = []
    for source, ignores_dwarf in sources.items():
        first, *later = [
            bench.run([*bench.spile, *ONE_FUNCTION], SPILE_NO_KERNEL_DWARF=ignores_dwarf, **cache)
            for _ in range(1 + OUR_RUNS)]
        rows.append([source, f"{first.cpu_seconds:.2f}", f"{median(later).cpu_seconds:.3f}"])
    print_table(["CPU seconds to resolve `vfs_read`", "The first time", "Later"], rows)


def measure_arming(bench: Bench) -> None:
    points = ", ".join(f'kernel.function("{family}*").call' for family in FAMILIES)
    count = len(bench.run([*bench.spile, "-l", points]).output.splitlines())
    staprun = bench.spile_module("crowd", "-w", "-e", f"global n probe {points} {{ n++ }}")
    output = bench.guest({"crowd": f"{UPTIME}; {staprun} -c '{UPTIME}'; {UPTIME}"},
                         counts_instructions=True)["crowd"]
    start, armed, end = map(float, re.findall(r"^([\d.]+) [\d.]+$", output, re.MULTILINE))
    print_table([f"{count:,} kernel functions", "Guest seconds, at an instruction a nanosecond"],
                [["Load and arm", f"{armed - start:.2f}"], ["Disarm", f"{end - armed:.2f}"]])
