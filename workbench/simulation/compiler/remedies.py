"""Says what to write in place of code that does not compile. The tests follow each remedy, and see that it does."""

from enum import Enum


class Remedy(Enum):
    IN_ENTER = "work it out in `enter`, which is never compiled, and keep the result on the fighter"
