# SPDX-License-Identifier: GPL-2.0-or-later
"""Builds, traces and compares a slice of the compiler matrix, or all of it. See README.md."""

import argparse
import itertools
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import List, Optional

from builds import PROGRAMS, Build, all_builds
from compare import Outcome, compare

BUILDS_PER_GUEST = 16
GUEST_COMMAND = "timeout 1800 bash in_guest.sh"

SCRIPT = """
probe process(@1).function("*probed_*").call { println("hit ", ppfunc()) }
probe process(@1).statement("*@%s_*:*") { printf("at %%p\\t%%s\\t%%s\\n", uaddr(), pp(), $$vars$) }
"""

GDB_SETTINGS = [
    "set debuginfod enabled off",
    "set auto-load off",
    "set debug-file-directory",
    "set auto-solib-add off",
    "set startup-with-shell off",
    "set confirm off",
    "handle SIGURG nostop noprint",
]


def run(command: List[str], folder: Path) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        command,
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        text=True,
        check=False,
    )


def choose(options: argparse.Namespace) -> List[Build]:
    builds = [build for build in all_builds() if re.search(options.match, build.name)]
    if not options.count:
        return builds
    random.Random(options.seed).shuffle(builds)
    languages = dict.fromkeys(build.language for build in builds)
    queues = [[build for build in builds if build.language == name] for name in languages]
    turns = itertools.zip_longest(*queues)
    return [build for turn in turns for build in turn if build][: options.count]


def prepare(build: Build, folder: Path, release: str) -> Optional[str]:
    """Builds the program and its module. Returns the build's verdict if that fails."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    result = run(build.command, folder)
    if result.returncode:
        return f"SKIP {build.name}: {result.stdout.strip().splitlines()[0]}"
    facts = (PROGRAMS / f"{build.language}.stp").read_text()
    (folder / "script.stp").write_text(facts + SCRIPT % build.language)
    result = run(["stap", "-r", release, "-p4", "-m", "matrix", "script.stp", "./app"], folder)
    return f"FAIL {build.name}: {result.stdout}" if result.returncode else None


def gdb_command(folders: List[Path]) -> str:
    command = ["gdb", "-nx", "-q", "-batch"]
    for setting in GDB_SETTINGS:
        command += ["-iex", setting]
    for folder in folders:
        command += ["-ex", f"cd {folder}", "-x", str(PROGRAMS.parent / "in_gdb.py")]
    return shlex.join(command)


def trace(folders: List[Path], work: Path, release: str) -> None:
    """Without address randomisation, a program lies at the same addresses in both runs."""
    names = [shlex.quote(str(folder)) for folder in folders]
    narrow = [folder for folder in folders if folder.name.endswith("-m32")]
    wide = [folder for folder in folders if folder not in narrow]
    lines = [
        "echo 0 >/proc/sys/kernel/randomize_va_space",
        "export GODEBUG=asyncpreemptoff=1",
        *(f"cd {name} && staprun matrix.ko -o traced -c ./app >printed 2>errors" for name in names),
        # One gdb cannot change between 32-bit and 64-bit programs.
        *(gdb_command(group) for group in (narrow, wide) if group),
    ]
    (work / "in_guest.sh").write_text("\n".join(lines) + "\n")
    (work / "guest.log").write_text(run(["spile-guest", release, GUEST_COMMAND], work).stdout)


def check_unread(outcome: Outcome, folder: Path, release: str) -> None:
    """What gdb can read and Spile cannot must have an error that names the cause."""
    for point, name in sorted(outcome.unread):
        script = f"probe {point} {{ println(${name.replace('.', '->')}) }}"
        result = run(["stap", "-r", release, "-p2", "-e", script], folder)
        if "which is not supported" not in result.stdout:
            outcome.faults.append(f"{point}: only gdb can read {name}")


def judge(build: Build, folder: Path, release: str) -> str:
    if not (folder / "gdb.json").exists():
        return f"FAIL {build.name}: the guest did not finish; see {folder.parent}/guest.log"
    outcome = compare(build, folder)
    outcome.faults += (folder / "errors").read_text().splitlines()
    check_unread(outcome, folder, release)
    if outcome.faults:
        return "\n  ".join([f"FAIL {build.name}:", *dict.fromkeys(outcome.faults)])
    shutil.rmtree(folder)
    return f"PASS {build.name}: {outcome.equal} equal, {len(outcome.unread)} refused"


def run_batch(builds: List[Build], work: Path, release: str) -> List[str]:
    early = {build.name: prepare(build, work / build.name, release) for build in builds}
    trace([work / name for name, verdict in early.items() if not verdict], work, release)
    return [early[build.name] or judge(build, work / build.name, release) for build in builds]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, help="how many builds to choose at random")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--match", default="", help="a regular expression for the builds' names")
    parser.add_argument("release", help="the guest's kernel")
    parser.add_argument("work", type=Path, help="a folder for the builds")
    options = parser.parse_args()
    work = options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    os.environ.pop("MAKEFLAGS", None)  # rustc would try to join make's job server

    builds = choose(options)
    totals: "Counter[str]" = Counter()
    for start in range(0, len(builds), BUILDS_PER_GUEST):
        end = start + BUILDS_PER_GUEST
        for verdict in run_batch(builds[start:end], work, options.release):
            print(verdict, flush=True)
            totals[verdict.split()[0]] += 1
    print(f"{totals['PASS']} passed, {totals['FAIL']} failed, {totals['SKIP']} skipped")
    return 1 if totals["FAIL"] or not totals["PASS"] else 0


if __name__ == "__main__":
    sys.exit(main())
