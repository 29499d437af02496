"""Says what to write in place of code that does not compile. The tests follow each remedy, and see that it does."""

from enum import Enum


class Remedy(Enum):
    # Values
    ONE_TYPE = "give it one type on every path; None may stand in for nothing"
    PLAIN_VALUES = "use numbers, words, tuples, lists, dicts, sets, members of an Enum and objects of your own classes"
    FIELD = "use one of its fields or items, such as its name"
    KEY = "compare a field of each, or give sorted, min or max a key=, as in key=lambda each: each.name"
    WHOLE = "use // or int(...) for a whole number"
    DIVIDE = "use / on ordinary numbers, or keep to whole ones, as in 3 * hp <= max_hp"
    NUMBER = "put int(...) or its enum round it, as in Rank(min(steps, Rank.TOP))"
    SMALLER = "keep whole numbers below 2**53"
    PLACES = "write the places out, as in round(x, 2), or round to tens as in 10 * round(x / 10)"
    ISINSTANCE = "use isinstance"
    VIEW = "put list(...) or set(...) round it"
    EQUALS = "use =="
    NAMES = "make the text from names and numbers, such as fighter.name"
    INT = "put int(...) round the number, or give it a format, as in {x:.1f}"
    FEWER = "work with the numbers themselves, or make the word from fewer of them"
    SHORTER = "keep lists and loops short, with a count or a total in place of every item"
    # Where values are kept
    ON_SCENE = "keep what changes on a fighter, or on a core.Scene, which rules find in table.scene"
    IN_ENTER = "work it out in `enter`, which is never compiled, and keep the result on the fighter"
    UNTRACKED = "use words as its keys, or declare it without `tracked` and make it in `enter`"
    HIDE = 'give its name to wb.learn, as in hidden=["notes"]'
    # Functions and classes
    TOP_LEVEL = "make it a plain def at the top of the file, and pass it what it needs"
    BY_NAME = "keep a word, with any numbers that it needs, and look the function up in a global dict"
    UNDECORATED = "take its decorator off; compiled code needs no cache"
    READABLE = "write it as a def in the game's file or in a cell, and load the game again"
    ARGUMENTS = "check its arguments, and give only the usual ones"
    NAME_EACH = "name each item or argument"
    PLAIN_CLASS = "use an ordinary class or dataclass, with plain fields, properties and methods"
    IMPORT = "import or define it at the top of the file"
    # Statements
    LOOP = "write it out with `for` and `if`"
    LOOP_OR_ENTER = "write out what it does, or else call it in `enter`, which is never compiled, and keep the result"
    COMPILE = "give them to re.compile at the top of the file"
    SLICE = "use sorted(...) and a slice"
    WHILE = "use a `while` loop"
    ON_THE_SPOT = "loop over it where it is made, or put it in list(...)"
    SORTED = "put sorted(...) round a set of numbers or words, and keep objects in a list"
    SETDEFAULT = "use a plain dict and its setdefault"
    IF_ELIF = "use `if` and `elif`"
    TEST_FIRST = "test for the case with `if` first"
    DO_WITHOUT = "do the same with plain assignments and calls"
    # The table
    ROLL = "use table.roll, table.throw or table.draw"
    TELL = "use table.tell, or take the line out"
    OPTIONS = 'offer words as the options, as in {"attack": True, "flee": can_flee}'
    EACH_BRANCH = "write the call once for each, under `if` and `else`"
    TELL_PLAINLY = "tell plain numbers, words and fighters, under names that are written out"

    def after(self, why: str) -> str:
        """Follows a reason with this remedy, and leaves the sentence for its user to end."""
        return f"{why}. Instead, {self.value}"
