# SPDX-License-Identifier: GPL-2.0-or-later
"""What the sections share: running programs and guests, building modules, and printing tables."""

import os
import re
import resource
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Sequence

HERE = Path(__file__).resolve().parent
LIBC = "/lib/x86_64-linux-gnu/libc.so.6"
PEERS = {
    "systemtap": "/usr/bin/stap",
    "bpftrace": "/usr/bin/bpftrace",
    "perf": "/usr/bin/perf",
    "py-spy": shutil.which("py-spy") or "py-spy",
}
SYSTEMTAP_STAPRUN = "/usr/bin/staprun"
ABSENT = "-"

Words = Sequence[str | Path]


class BenchError(Exception):
    """A program failed or gave a wrong result, so there is no figure."""


@dataclass(frozen=True)
class Outcome:
    output: str
    messages: str
    seconds: float
    cpu_seconds: float


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def find(pattern: str, text: str) -> str:
    match = re.search(pattern, text, re.MULTILINE)
    if not match:
        raise BenchError(f"nothing matches {pattern!r} in:\n{text[-600:]}")
    return match[1]


def expect(what: str, actual: object, wanted: object) -> None:
    if actual != wanted:
        raise BenchError(f"{what} is {actual}, not {wanted}")


def print_table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    lines = [heads, ["---"] + ["---:"] * (len(heads) - 1), *rows]
    print("".join(f"| {' | '.join(cells)} |\n" for cells in lines), flush=True)


class Bench:
    """One run of the benchmark. Everything happens in `folder`, which guests share."""

    def __init__(self, build: Path, folder: Path, kernel: str | None, peers: Sequence[str]) -> None:
        self.build, self.folder = build, folder
        self.environment = dict(os.environ, LC_ALL="C")
        if not (build / "spile-guest").exists():
            raise BenchError(f"Spile is not built in {build}; run ./dev build")
        self.environment["SPILE_KERNEL_PATH"] = self.ask_kernels('echo "$SPILE_KERNEL_PATH"')
        kernel = kernel or self.ask_kernels('echo "${TEST_SERIES[0]}"')
        self.release = self.ask_kernels('find_kernel "$1"', kernel)
        if not self.release:
            raise BenchError(f"there is no kernel {kernel} with headers; run ./dev bench")
        self.peers = [peer for peer in peers if self.is_usable(peer)]
        if "systemtap" in self.peers:
            self.environment["SYSTEMTAP_DIR"] = str(self.systemtap_home)

    def is_usable(self, peer: str) -> bool:
        if not os.access(PEERS[peer], os.X_OK):
            reason = "it is not installed"
        elif peer == "systemtap" and not Path(f"/lib/modules/{self.release}/build").exists():
            reason = f"it needs the package linux-headers-{self.release}"
        else:
            return True
        print(f"Leaving {peer} out: {reason}.", file=sys.stderr)
        return False

    def ask_kernels(self, command: str, *words: str) -> str:
        script = f'. "$0"; {command} || true'
        return self.run(
            ["bash", "-c", script, HERE.parent / "lib/kernels.sh", *words]
        ).output.strip()

    def describe(self) -> str:
        processor = find(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        versions = [f"{peer} {self.version_of(peer)}" for peer in self.peers]
        return "; ".join(
            [f"{processor}, {os.cpu_count()} CPUs", f"kernel {self.release}", *versions]
        )

    def version_of(self, peer: str) -> str:
        outcome = self.run([PEERS[peer], "--version"])
        return find(r"(\d+\.\d+)", outcome.output + outcome.messages)

    def run(self, words: Words, **variables: str) -> Outcome:
        start, cpu_start = time.perf_counter(), children_cpu_seconds()
        try:
            done = subprocess.run(
                words,
                cwd=self.folder,
                env=self.environment | variables,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                check=False,
            )
        except OSError as error:
            raise BenchError(f"cannot run {words[0]}: {error.strerror}") from error
        if done.returncode:
            raise BenchError(
                f"{words[0]} ended with status {done.returncode}:\n"
                f"{done.stdout[-2000:]}{done.stderr[-2000:]}"
            )
        return Outcome(
            done.stdout,
            done.stderr,
            time.perf_counter() - start,
            children_cpu_seconds() - cpu_start,
        )

    def guest(self, jobs: dict[str, str], counts_instructions: bool) -> dict[str, str]:
        """Runs each shell command in one guest, and gives what each printed."""
        script = "".join(f"echo '@@ {name}'\n{command}\n" for name, command in jobs.items())
        (self.folder / "jobs.sh").write_text(script)
        output = self.run(
            [
                self.build / "spile-guest",
                *["-n"] * counts_instructions,
                self.release,
                "bash -e jobs.sh",
            ],
            PATH=f"{self.build}:{os.environ['PATH']}",
        ).output
        parts = re.split(r"^@@ (.*)\n", output, flags=re.MULTILINE)
        return dict(zip(parts[1::2], parts[2::2]))

    def make(self, *targets: str) -> None:
        self.run(["make", "-s", "-C", self.build, *targets])

    def compile_hits(self, name: str, flag: str) -> Path:
        self.run(["gcc", "-O2", "-g1", flag, "-o", name, HERE / "hits.c"])
        return self.folder / name

    @cached_property
    def hits(self) -> Path:
        return self.compile_hits("hits", "-fomit-frame-pointer")

    @cached_property
    def spile(self) -> Words:
        return [self.build / "stap", "-r", self.release]

    @cached_property
    def systemtap_home(self) -> Path:
        """It lasts from run to run, because SystemTap needs minutes to fill its cache."""
        caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        return caches / "spile-bench" / f"systemtap-{self.version_of('systemtap')}-{self.release}"

    @cached_property
    def systemtap(self) -> Words:
        return [PEERS["systemtap"], "-r", self.release]

    def spile_module(self, name: str, *words: str | Path) -> str:
        """Builds a module, and gives the command that runs it."""
        self.run([*self.spile, "-p4", "-m", name, *words])
        return f"staprun {name}.ko"

    def systemtap_module(self, *words: str | Path) -> str:
        """With -m, SystemTap would do without its cache."""
        module = self.run([*self.systemtap, "-p4", *words]).output.strip()
        return f"{SYSTEMTAP_STAPRUN} {module}"
