"""Removes the look-ups of words that nothing reads, so that a story costs nothing and takes no room in the memo.

LLVM cannot do this, because a look-up may stop the fight. This is a liveness analysis over the translator's own text.
"""

import re
from collections import defaultdict

from workbench.simulation.compiler.operations.memo_calls import DROPPABLE

NAME = re.compile(r"%[\w.]+")
CALL = re.compile(r"call fastcc \{[^}]*\} @([\w.]+)\(ptr %context(.*)\)")
Name = tuple[str, str]  # of a function, and of a value in it


def without_unread_text(text: str) -> str:
    if DROPPABLE not in text:
        return text
    lines, function = text.split("\n"), ""
    needs: dict[Name, list[Name]] = defaultdict(list)  # what each value is made from
    read: list[Name] = []
    callees: dict[Name, str] = {}
    droppable: dict[Name, int] = {}
    results: list[Name] = []
    for number, line in enumerate(lines):
        if line.startswith("define"):
            function = line.partition("@")[2].partition("(")[0]
        if not line.startswith("  ") or line.startswith("  ret "):
            continue
        used = [(function, name) for name in NAME.findall(line)]
        if not line.startswith("  %"):  # a store or a jump
            read += used
        elif call := CALL.search(line):
            callees[used[0]] = call[1]
            if line.endswith(DROPPABLE):
                droppable[used[0]], needs[used[0]] = number, used[1:]
            elif call[1].startswith("memo."):
                read += used
            else:
                for at, cell in enumerate(call[2].split(", i64 ")[1:]):
                    needs[call[1], f"%a{at}"].append((function, cell))
        elif " = extractvalue " in line and used[1] in callees:
            part = line.rpartition(" ")[2]
            if part != "0":  # which only says whether to stop
                needs[used[0]] = [used[1], (callees[used[1]], f"%result{part}")]
        elif line.startswith("  %result"):
            results.append(used[0])
            needs[used[0]] = [each for each in used[1:] if not each[1].startswith("%result")]
        else:
            needs[used[0]] = used[1:]
    called = set(callees.values())
    read += [each for each in results if each[0] not in called]
    while read:
        name = read.pop()
        droppable.pop(name, None)
        read += needs.pop(name, ())
    for (_, name_in_function), number in droppable.items():
        lines[number] = f"  {name_in_function} = insertvalue {{i1, i64}} zeroinitializer, i64 0, 1"
    return "\n".join(lines)
