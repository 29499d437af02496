"""Decides which functions LLVM must inline and which it must not, weighing the speed of play against compile time."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from workbench.simulation.compiler.operations.assembly import Function

LARGE, LARGE_GAME = 800, 14_000  # instructions, in one function and in all
MOST_GROWTH = 2_500  # instructions that inlining may add
CALL = re.compile(r" @(\w+)\(ptr %context")


def attributes(steps: Sequence[Function], called: Collection[Function], recursive: Collection[str]) -> dict[str, str]:
    """Gives LLVM's attribute for each called function that has one."""
    sizes = {each.name: each.size for each in called}
    callees = {each.name: _callees(each) for each in (*steps, *called)}
    calls = Counter(name for names in callees.values() for name in names if name in sizes and name not in recursive)
    # LLVM would inline these unasked, but only after optimising them, and then again at each level.
    chosen = {name: "alwaysinline" for name, count in calls.items() if count == 1}
    if sum(sizes.values()) > LARGE_GAME:  # LLVM takes far longer over one huge function than over its parts
        return chosen | {name: "noinline" for name, size in sizes.items() if size > LARGE}

    def full_size(name: str) -> int:
        """Includes the functions that only this one calls."""
        return sizes[name] + sum(full_size(each) for each in callees[name] if calls[each] == 1)

    growth = 0
    for added, name in sorted((full_size(name) * (count - 1), name) for name, count in calls.items() if count > 1):
        if (growth := growth + added) <= MOST_GROWTH:
            chosen[name] = "alwaysinline"
    return chosen


def _callees(function: Function) -> list[str]:
    return CALL.findall("\n".join(line for lines in function.body.blocks.values() for line in lines))
