"""Suggests what to write in place of code that does not compile. The first pattern that fits the reason is used."""

import re

IN_ENTER = "work it out in `enter`, which is never compiled, and keep the result on the fighter"
ADVICE = {
    "by which figures are counted": "write it out as a plain word, or choose among whole words",
    "add up what is told": "tell a plain number, or bool(...) of it",
    "declares as a dict of whole numbers": (
        'for uses that run out, keep core.Counters, which go by words: slots["first"], slots.spend("first").'
        " Give numbers that are only read a field each"
    ),
    "declares as a (dict|set)": (
        'for things that come and go, keep core.Conditions: conditions.add("prone", turns, source), "prone" in'
        " conditions. For fixed entries, use a tuple of rows or a global dict"
    ),
    r"table\.(deck|cards|pile|discards?)\b": "keep a core.Deck on a core.Scene, and take cards with table.draw",
    r"table\.scene\b": "give Game a scene(rules, fighters) that makes a core.Scene, with these values as its fields",
    r"of a Table|table\.\w+, which": "keep it on a core.Scene, which rules find in table.scene",
    "uses cards, which a Deck": "say what the deck holds, as in Deck[PlayingCard]",
    "does not declare": (
        "declare it in the class as int, float, bool, str, Dice, an enum, a row, a dataclass, a piece, or a list of"
        " those"
    ),
    "makes dice from": 'write each roll out, as in "d8" if big else "d6", or give a pool its size with times=',
    r"\.times of a Dice": "give table.roll or table.throw the count, as times=",
    "makes a set|global (frozen)?set|calls (frozen)?set,": "use a list or tuple, with `not in` to keep out repeats",
    r"defaultdict|new Counter\b|dict in a loop|(changes|of|in) a dict|calls dict|one dict into|a dict whose": (
        "a dict can only be written out and read. Keep each fighter's entry in a field of theirs, or in a list by"
        " fighter.seat"
    ),
    "(changes|looks into) a (Counters|Clock|Boxes|Conditions|Deck)": "use its methods, such as spend, tick and add",
    "makes a new": "make it in `enter`, or use a NamedTuple. An effect with turns and a source fits core.Conditions",
    "calls (getattr|setattr|hasattr)": "name the field itself, as in fighter.strength, and pass its value",
    "calls (isinstance|type)": "unless it is a row, keep a word or an enum that says which sort it is",
    "calls (map|filter|tuple)": "use a comprehension",
    "from 0 to 15": "write the places out, or round to tens with sums, as in (n + 5) // 10 * 10",
    "hypot": "use math.sqrt(x * x + y * y)",
    "calls print": "use table.tell",
    "calls (range|zip|enumerate|reversed)|generator": "loop over it where it is made, or put it in list(...)",
    "random": "use table.roll, table.throw or table.draw",
    "puts a list or tuple in|sums with a (list|tuple)": (
        "make it with a comprehension, such as [0 for _ in range(3)], or append to one list. Named marks fit"
        " core.Conditions; of a Throw, keep the numbers"
    ),
    "uses del": "use .pop(at) on a list, or .remove(name) on core.Conditions",
    r"calls \.\w+ of a (list|tuple)|changes a slice|out of a list": (
        "a list has append, pop, remove, count and index; make any other with a comprehension or sorted(...)"
    ),
    "a tuple, or a list that is a global|outside itself": "keep what changes on a fighter or on the scene",
    "a global (Counters|Clock|Boxes|Conditions|Deck)": "keep the piece on a fighter or on the scene",
    "tactic keeps|methods? of the tactics": "keep what changes on the fighter, and constants in the tactic's class",
    "catches exceptions": "test for the case with `if` first",
    "calls itself": "use a loop",
    "lambda|function inside": "make it a def at the top of the file, and pass it what it needs",
    "uses match": "use if and elif",
    "imports within": "import at the top of the file",
    "yield": "loop, and yield each item",
    r"with \*|\*args": "name each item or argument",
    "uses `is`": "use ==",
    "a word and a word in order": "compare numbers, such as a rank that you give each",
    "text|of a word|into a word": "text that is put together can only be told; choose among whole words",
    "fraction": "use // or int(...) for a whole number, or declare the field as a float",
    "type varies|different types|cannot settle": "give it one type on every path; None may stand in for nothing",
    "options|plain words": 'offer the options as {"attack": True, "flee": can_flee}',
    "(sums with|compares|puts) a [A-Z]": "use one of its fields, or for an enum its .value",
}


def instead(why: str) -> str:
    return next((advice for pattern, advice in ADVICE.items() if re.search(pattern, why)), IN_ENTER)
