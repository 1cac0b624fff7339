# SPDX-License-Identifier: GPL-2.0-or-later
"""The ways to build the matrix's programs."""

import itertools
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Dict, Iterator, List

PROGRAMS = Path(__file__).resolve().parent / "programs"

Axis = Dict[str, str]  # from a part of a build's name to its flags

LEVELS: Axis = {f"O{level}": f"-O{level}" for level in "0123sg"}
LTO: Axis = {"": "", "lto": "-flto"}
LINKAGES: Axis = {"pie": "-fPIE -pie", "nopie": "-fno-PIE -no-pie", "static": "-static"}
WORDS: Axis = {"": "", "m32": "-m32 -msse2 -mfpmath=sse -idirafter /usr/include/x86_64-linux-gnu"}
DWARF: Axis = {
    "dwarf4": "-gdwarf-4",
    "dwarf5": "-gdwarf-5",
    "split4": "-gdwarf-4 -gsplit-dwarf",
    "split5": "-gdwarf-5 -gsplit-dwarf",
    "zlib": "-g -gz",
}

# Fortran has no noinline attribute, and a clone does not read its array descriptors.
FORTRAN = "gfortran -finit-local-zero -fno-inline -fno-ipa-cp"


@dataclass
class Build:
    name: str
    language: str
    command: List[str]  # it writes ./app

    @property
    def is_optimised(self) -> bool:
        return "O0" not in self.name.split("-")


def linkers(flag: str) -> Axis:
    names = ("bfd", "gold", "lld", "mold")
    return {name: flag + name for name in names if shutil.which(f"ld.{name}")}


def combine(language: str, start: str, axes: List[Axis]) -> Iterator[Build]:
    program = start.split()[0]
    sources = sorted(str(path) for path in PROGRAMS.glob(f"{language}_*"))
    if not shutil.which(program):
        return
    for choices in itertools.product(*(axis.items() for axis in axes)):
        name = "-".join([language, program, *(part for part, _ in choices if part)])
        flags = " ".join([start, *(flag for _, flag in choices)]).split()
        yield Build(name, language, [*flags, "-o", "app", *sources])


def is_possible(build: Build) -> bool:
    parts = set(build.name.split("-"))
    if "lto" not in parts:
        return True
    # lld cannot load gcc's plugin, and LTO does not split DWARF reliably.
    is_gcc = parts & {"gcc", "g++", "gfortran"}
    return not (is_gcc and "lld" in parts) and not parts & {"split4", "split5"}


def all_builds() -> List[Build]:
    native = [LEVELS, linkers("-fuse-ld="), LTO, LINKAGES, DWARF]
    rust = [
        {f"O{level}": f"-Copt-level={level}" for level in "0123"},
        linkers("-Clink-arg=-fuse-ld="),
        {"": "", "v0": "-Csymbol-mangling-version=v0"},
        {"": "", "lto": "-Clto"},
    ]
    go = [{"O2": "", "O0": "-gcflags=-N"}, {"nopie": "", "pie": "-buildmode=pie"}]
    builds = itertools.chain(
        combine("c", "gcc", [*native, WORDS]),
        combine("c", "clang", [*native, WORDS]),
        combine("cxx", "g++", native),
        combine("cxx", "clang++", native),
        combine("fortran", FORTRAN, native),
        combine("rust", "rustc -g", rust),
        combine("go", "go build", go),
    )
    return [build for build in builds if is_possible(build)]
