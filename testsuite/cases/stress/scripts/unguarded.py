# SPDX-License-Identifier: GPL-2.0-or-later
"""Prints the public functions of a tapset that call a guru's function and do not need -g."""

import re
import sys
from pathlib import Path

text = "\n".join(path.read_text() for path in sorted(Path(sys.argv[1]).rglob("*.stp")))
text = re.sub(r"/\*\*.*?\*/|^//[^\n]*", "", text, flags=re.DOTALL | re.MULTILINE)
definition = r"^(private )?function (\w+)(.*?)(?=^(?:private|function|probe|global|@define)|\Z)"
functions = re.findall(definition, text, re.DOTALL | re.MULTILINE)
guarded = {name for _, name, body in functions if re.search(r'"guru"|\{\s*__guru_only\(\)', body)}
assert {"set_kernel_int", "raise"} <= guarded

dangerous, count = set(guarded), 0
while count != len(dangerous):
    count = len(dangerous)
    dangerous |= {name for _, name, body in functions
                  if dangerous & set(re.findall(r"(\w+)\(", body))}
for private, name, _ in functions:
    if not private and name in dangerous - guarded:
        print(name)
