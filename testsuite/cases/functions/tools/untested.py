# SPDX-License-Identifier: GPL-2.0-or-later
"""Prints those of the "KIND NAME" lines on stdin that no case checks in a guest.

A function that returns a value counts only where the value is printed or compared, since a case's
output is what the suite checks. The argument is a file with the output of stap --dump-functions.
"""
import re
import sys
from pathlib import Path

CASES = Path(__file__).resolve().parents[2]
TOKEN = re.compile(r'"(?:\\.|[^"\\\n])*"|(?P<name>@?\w+)(?P<open> ?\()?|\('
                   r"|\)(?P<comparison> (?:[=!<>]=|[=!]~|[<>]) )?")
# The output functions, conditions, and the helpers with which cases check or record values.
CHECKS = re.compile(r"print\w*|log|assert|if|note|saw|served|@(is|fails|attempt|all|both|in_units)")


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


def checked_names(text):
    """The functions and variables that are compared, or are part of what is printed or checked."""
    checked = set(re.findall(r"(\w+) [=!]= ", text) + re.findall(r"[=!]= (\w+)", text))
    open_calls = []
    for token in TOKEN.finditer(text):
        if token["name"] and any(CHECKS.fullmatch(outer) for outer in open_calls):
            checked.add(token["name"])
        if token["name"] == "probe":
            open_calls.clear()
        elif token["open"] or token[0] == "(":
            open_calls.append(token["name"] or "")
        elif token[0].startswith(")") and open_calls:
            name = open_calls.pop()
            if token["comparison"]:
                checked.add(name)
    return checked


def checked_calls(text):
    """Those, and the functions whose results are assigned to such a variable."""
    checked = checked_names(text)
    assignments = re.findall(r"(\w+) = (\w+)\(", text)
    return checked | {call for name, call in assignments if name in checked}


texts = [re.sub(r"(?m)^\s*(#(?!: module)|//).*", "", text_of(path))
         for path in CASES.rglob("*") if path.is_file() and runs_in_guest(path)]
code = "\n".join(texts)
points = re.findall(r"(?:\w+|\{[\w,.]+\})(?:\.(?:\w+|\{[\w,.]+\}))*",
                    " ".join(re.findall(r"\bprobe\s(.*?)\s\{\s*[\s}]", code, re.S)))
names = {name for point in points for name in without_braces(point)}
with_results = set(re.findall(r"(?m)^(\w+):(?:long|string)", text_of(Path(sys.argv[1]))))
used = {
    "function": set().union(*map(checked_calls, texts))
    | set(re.findall(r"\b(\w+)\(", code)) - with_results,
    "macro": set(re.findall(r"@(\w+)", code)),
    "alias": names | {name.removesuffix(".return") for name in names},
}
for line in sys.stdin:
    kind, name = line.split()
    if name not in used[kind]:
        print(kind, name)
