# SPDX-License-Identifier: GPL-2.0-or-later
"""Prints those of the "KIND NAME" lines on stdin that no case uses in a guest."""
import re
import sys
from pathlib import Path

CASES = Path(__file__).resolve().parents[2]


def runs_in_guest(path):
    if path.suffix == ".sh":
        return path.name.endswith(".guest.sh")
    return path.suffix == ".stp" and not re.search(r"^#: (mode|error) ", text_of(path), re.M)


def text_of(path):
    return path.read_text(errors="replace")


def without_braces(point):
    """The probe points that "a.{b,c}" stands for."""
    match = re.search(r"\{([^{}]*)\}", point)
    if not match:
        return [point]
    return [name for choice in match[1].split(",")
            for name in without_braces(point[:match.start()] + choice + point[match.end():])]


code = "\n".join(re.sub(r"(?m)^\s*(#(?!: module)|//).*", "", text_of(path))
                 for path in CASES.rglob("*") if path.is_file() and runs_in_guest(path))
points = re.findall(r"(?:\w+|\{[\w,.]+\})(?:\.(?:\w+|\{[\w,.]+\}))*",
                    " ".join(re.findall(r"\bprobe\s(.*?)\s\{\s*[\s}]", code, re.S)))
names = {name for point in points for name in without_braces(point)}
used = {
    "function": set(re.findall(r"\b(\w+)(?::long )?\(", code)),
    "macro": set(re.findall(r"@(\w+)", code)),
    "alias": names | {name.removesuffix(".return") for name in names},
}
for line in sys.stdin:
    kind, name = line.split()
    if name not in used[kind]:
        print(kind, name)
