# SPDX-License-Identifier: GPL-2.0-or-later
"""Compares what Spile traced in a build's folder with the program's own output and with gdb's."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Dict, List, Set, Tuple

from builds import Build

Variable = Dict[str, Any]  # as in_gdb.py writes it
Visit = Tuple[int, str, str]  # an address, its probe point and $$vars$

TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|[{}\[\]]|([\w~#]+)=([^\s,{}\[\]"]*)')


@dataclass
class Outcome:
    equal: int = 0
    faults: List[str] = field(default_factory=list)
    unread: Set[Tuple[str, str]] = field(default_factory=set)  # a probe point and a variable


def parse_variables(text: str) -> Dict[str, str]:
    """From "a=1 b={.c=2}" to a and b.c."""
    values: Dict[str, str] = {}
    depth, outer = 0, ""
    for token in TOKEN.finditer(text):
        name, value = token.groups()
        depth += (token[0] in "{[") - (token[0] in "}]")
        if name and depth == 0:
            outer = name
            values[name] = value
        elif name and depth == 1:
            values[f"{outer}.{name}"] = value
    return values


def compare_reports(printed: List[str], traced: List[str], outcome: Outcome) -> None:
    hits = Counter(re.sub(r".*probed_|<.*", "", line) for line in traced if line.startswith("hit "))
    ours = {f"calls {name} {count}" for name, count in hits.items()}
    ours |= {line for line in traced if line.startswith("fact ")}
    theirs = {line for line in printed if line.startswith(("calls ", "fact "))}
    outcome.equal += len(ours & theirs)
    outcome.faults += [f"only the program says: {line}" for line in sorted(theirs - ours)]
    outcome.faults += [f"only Spile says: {line}" for line in sorted(ours - theirs)]


def is_settled(build: Build, variable: Variable, address: int, line: int) -> bool:
    """Whether the program has given it a value, and gdb can know where that is."""
    is_past_entry = bool(address != variable["entry"])
    if variable["is_argument"]:
        return is_past_entry or build.is_optimised
    return is_past_entry and line > int(variable["line"])


def compare_visit(build: Build, visit: Visit, theirs: List[Variable], outcome: Outcome) -> None:
    address, point, text = visit
    line = int(re.findall(r":(\d+)", point)[-1])
    ours = parse_variables(text)
    seen = set()
    for variable in theirs:
        name = variable["name"]
        outer = name.split(".")[0]
        if name in seen or not is_settled(build, variable, address, line):
            continue
        seen.add(name)
        value = ours.get(name, ours.get(outer))
        if value == variable["value"]:
            outcome.equal += 1
        elif value == "?":
            outcome.unread.add((point, name))
        elif value:
            outcome.faults.append(
                f"{point} at {address:#x}: {name} is {value}, and {variable['value']} for gdb"
            )


def compare(build: Build, folder: Path) -> Outcome:
    outcome = Outcome()
    traced = (folder / "traced").read_text(errors="replace").splitlines()
    compare_reports((folder / "printed").read_text().splitlines(), traced, outcome)
    theirs = json.loads((folder / "gdb.json").read_text())
    visits = defaultdict(list)
    for line in traced:
        if line.startswith("at "):
            at, point, text = line.split("\t")
            visits[int(at.split()[1], 16), point].append(text)
    for (address, point), texts in visits.items():
        others = theirs.get(str(address), [])
        if others is None:
            continue
        if len(others) != len(texts):
            outcome.faults.append(f"{point}: {len(texts)} hits, and {len(others)} for gdb")
            continue
        for text, variables in zip(texts, others):
            compare_visit(build, (address, point, text), variables, outcome)
    if not visits:
        outcome.faults.append("no statement was hit")
    return outcome
