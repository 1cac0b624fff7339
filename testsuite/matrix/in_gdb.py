# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs inside gdb, in a build's folder. Writes the numbers at each address that Spile probed."""

import json
from typing import Any, Dict, Iterator, List, Tuple

import gdb  # type: ignore

Variable = Dict[str, Any]


def numbers(name: str, value: gdb.Value, depth: int = 0) -> Iterator[Tuple[str, str]]:
    """What $$vars$ shows of a variable: a number, or the numbers in a structure."""
    kind = value.type.strip_typedefs()
    if kind.code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_REF) and not depth:
        value = value.referenced_value()
        kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_STRUCT and not depth:
        for field in kind.fields():
            if field.name and not field.is_base_class:
                yield from numbers(f"{name}.{field.name}", value[field], depth + 1)
    elif kind.code == gdb.TYPE_CODE_INT and kind.sizeof > 1 and not value.is_optimized_out:
        yield name, str(int(value))
    elif kind.code == gdb.TYPE_CODE_FLT and not value.is_optimized_out:
        yield name, f"{float(value):.{7 if kind.sizeof == 4 else 15}g}"


def variables_here() -> List[Variable]:
    """Those of the innermost function at this instruction, from the innermost block outwards."""
    frame = gdb.newest_frame()
    block = gdb.block_for_pc(frame.pc())
    found: List[Variable] = []
    while block:
        for symbol in block:
            if not symbol.is_variable and not symbol.is_argument:
                continue
            about = {"line": symbol.line, "is_argument": symbol.is_argument}
            try:
                for name, text in numbers(symbol.name, symbol.value(frame)):
                    found.append({"name": name, "value": text, **about})
            except gdb.error:
                pass  # gdb has no opinion
        if block.function:
            return [{**each, "entry": block.start} for each in found]
        block = block.superblock
    return []


visits: Dict[int, List[List[Variable]]] = {}


class Visit(gdb.Breakpoint):  # type: ignore
    def stop(self) -> bool:
        visits.setdefault(int(gdb.newest_frame().pc()), []).append(variables_here())
        return False


def is_go_entry(address: int) -> bool:
    """Go runs it again after a preemption, which a slow breakpoint there provokes every time."""
    block = gdb.block_for_pc(address)
    source = gdb.find_pc_line(address).symtab
    return bool(block and source and block.start == address and source.filename.endswith(".go"))


def main() -> None:
    with open("traced", encoding="utf-8", errors="replace") as traced:
        addresses = {line.split()[1] for line in traced if line.startswith("at ")}
    visits.clear()
    gdb.execute("file app")
    gdb.execute("starti")
    left_out = [int(address, 16) for address in addresses if is_go_entry(int(address, 16))]
    for address in addresses:
        if int(address, 16) not in left_out:
            Visit(f"*{address}")
    gdb.execute("continue")
    gdb.execute("delete")
    with open("gdb.json", "w", encoding="utf-8") as output:
        json.dump({**visits, **dict.fromkeys(left_out)}, output)


main()
