"""Everything that a guest's page may send. Anything else is refused before it comes near the fight."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, TypeAdapter

MOST_TEXT = 2_000
MOST_ANSWERS = 100
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")

Short = Annotated[str, Field(max_length=200)]
Text = Annotated[str, Field(max_length=MOST_TEXT), AfterValidator(lambda text: CONTROL_CHARACTERS.sub(" ", text))]
Id = Annotated[str, Field(min_length=16, max_length=64)]


class Sent(BaseModel, strict=True, extra="forbid"):
    id: Id  # A page sends a message again, with the same id, if no reply comes.


class Poll(BaseModel, strict=True, extra="forbid"):
    have: Annotated[dict[Short, Short], Field(max_length=50)] = {}  # a hash of each part that the page shows


class Join(Sent):
    do: Literal["join"]
    name: Short
    fighters: Annotated[list[Short], Field(max_length=MOST_ANSWERS)] = []


class SeatChange(Sent):
    do: Literal["take", "release"]
    fighter: Short


class DiceChoice(Sent):
    do: Literal["dice"]
    dice: Literal["hand", "auto"]


class Answers(Sent):
    do: Literal["answer"]
    answers: Annotated[dict[Short, Text | None], Field(min_length=1, max_length=MOST_ANSWERS)]  # by ticket


class OptionPicked(Sent):
    do: Literal["pick"]
    ticket: Short
    option: Text


class TakeBack(Sent):
    do: Literal["take back"]
    ticket: Short


class Note(Sent):
    do: Literal["note"]
    tag: Short
    text: Text = ""
    rule: Short = ""


class Debrief(Sent):
    do: Literal["debrief"]
    fight: Short
    text: Text = ""
    ratings: Annotated[dict[Short, int], Field(max_length=10)] = {}


Message = Join | SeatChange | DiceChoice | Answers | OptionPicked | TakeBack | Note | Debrief
MESSAGES: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="do")])
