"""Plays one fight a step at a time. Other packages import only the names listed here."""

from workbench.play.adventure_plan import simulated_lineup
from workbench.play.checking import changes_since, check_logs
from workbench.play.closed_log import ClosedLog
from workbench.play.controls import Control
from workbench.play.fight import Fight, LeftOut, simulated_fight
from workbench.play.journey import Journey, simulated_journey
from workbench.play.locking import FIGHT_LOCK
from workbench.play.onward import Departure, Onward, Reopened, fresh_seed, outcome_of, sides_of
from workbench.play.recent import Recent, latest_log, log_in_words, recent_fights
from workbench.play.replay import one_recording
from workbench.play.seeing.at_once import Asked
from workbench.play.seeing.sight import Sight
from workbench.play.setup import logged_rules, saved_fight, stock_rules_finder
from workbench.play.stepping.feedback import NOTE_TAGS, RATINGS, debrief_record, note_record
from workbench.play.stepping.questions import ChoiceQuestion, DrawQuestion, Question, RollQuestion, TextQuestion
from workbench.play.stepping.screens import Slot, slots
from workbench.play.stepping.story_table import ACTION, AUDIENCE
from workbench.play.view import Seat, View

__all__ = [
    "ACTION",
    "AUDIENCE",
    "FIGHT_LOCK",
    "NOTE_TAGS",
    "RATINGS",
    "Asked",
    "ChoiceQuestion",
    "ClosedLog",
    "Control",
    "Departure",
    "DrawQuestion",
    "Fight",
    "Journey",
    "LeftOut",
    "Onward",
    "Question",
    "Recent",
    "Reopened",
    "RollQuestion",
    "Seat",
    "Sight",
    "Slot",
    "TextQuestion",
    "View",
    "changes_since",
    "check_logs",
    "debrief_record",
    "fresh_seed",
    "latest_log",
    "log_in_words",
    "logged_rules",
    "note_record",
    "one_recording",
    "outcome_of",
    "recent_fights",
    "saved_fight",
    "sides_of",
    "simulated_fight",
    "simulated_journey",
    "simulated_lineup",
    "slots",
    "stock_rules_finder",
]
