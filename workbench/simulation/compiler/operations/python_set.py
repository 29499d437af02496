"""Finds the order in which CPython goes through a set of whole numbers, in Python that compiles.

It follows from the numbers, and from the order in which they were added to a set that has never lost one.
"""

SMALLEST = 8  # slots; a number from 0 to 7 has the slot of its own value in a set of any size
NEIGHBOURS = 9  # slots that are tried after one that is taken, before jumping elsewhere
LARGEST = 2**61 - 2  # of the numbers that are their own hashes


def in_slots(numbers: list[int]) -> list[int]:
    """Takes the members in the order of their coming. A slot holds a member's place among them, or -1."""
    slots = [-1] * SMALLEST
    for at in range(len(numbers)):
        _put(slots, at, numbers[at])
        if 5 * (at + 1) >= 3 * (len(slots) - 1):
            old, size = slots, SMALLEST
            while size <= 4 * (at + 1):
                size *= 2
            slots = [-1] * size
            for each in old:
                if each >= 0:
                    _put(slots, each, numbers[each])
    return [numbers[each] for each in slots if each >= 0]


def _put(slots: list[int], place: int, number: int) -> None:
    mask, rest = len(slots) - 1, -2 if number == -1 else int(number)
    start = rest & mask
    while True:
        for at in range(start, start + 1 + (NEIGHBOURS if start + NEIGHBOURS <= mask else 0)):
            if slots[at] < 0:
                slots[at] = place
                return
        rest = (rest >> 5) & 0x7FF_FFFF_FFFF_FFFF  # as if it had no sign
        start = (5 * start + 1 + rest) & mask
