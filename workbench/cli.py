"""The `workbench` command."""

import argparse
import io
import subprocess
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from workbench.core.errors import BadInput, RuleError
from workbench.core.files.folders import LOGS, home, locate, shown

# The options of `workbench play` that take no value.
SERVER_FLAGS = ("--no-browser", "--debug", "--show-margins", "--classic-tree", "--new-token", "--guests", "--help")

# Each command imports what it needs itself, so that --help and small commands start at once.


def lab(given: Any) -> None:
    """lay out the notebooks here, if they are missing, and open JupyterLab"""
    from workbench.workspace import servers

    servers.lab(home(), given.options)


def play(given: Any) -> None:
    """serve the builder, stepper and debrief as one page, without code"""
    from workbench.workspace import servers

    if given.variant and not given.game:
        raise BadInput("Name the game that the variant is for: workbench play GAME --variant NAME")
    address = given.guests_host, given.guests_port, given.guests_url
    guests = address if given.guests or any(address) else None
    servers.play(home(), given.game, given.variant, given.token, given.options, given.new_token, guests)


def kit(given: Any) -> None:
    """write the play page as a static site, for playtesters who have only a browser"""
    from workbench.workspace.kit import building, serving

    if not given.game and not given.serve:
        raise BadInput("Name the game: workbench kit GAME --to FOLDER")
    if given.game:
        characters = [] if given.no_characters else given.character
        recipe = building.recipe_for(
            given.game, given.variant, given.house_rules, characters, given.encounter, given.playtest, given.tonight
        )
        building.build(recipe, locate(given.to), given.also, given.send_to, given.direct)
    if given.serve:
        serving.serve(locate(given.to), given.port, not given.no_browser)


def rulebook(given: Any) -> None:
    """write the players' book, or a whole packet to print, as one HTML file that opens offline"""
    from workbench.analysis.book.players_book import rulebook
    from workbench.workspace.kit.building import recipe_for

    if not given.packet and (given.party or given.encounter):
        raise BadInput("--party and --encounter are for a packet, so add --packet.")
    saved: list[str] | None = None if given.encounter else []  # an encounter may name any saved character
    contents = recipe_for(given.game, given.variant, given.house_rules, saved, given.encounter).follow()
    book = rulebook(contents.rules, given.since)
    to = given.to or f"{contents.rules.game.name}-{'packet' if given.packet else 'rulebook'}.html"
    file = book.save_packet(to, given.party, contents.encounters) if given.packet else book.save(to)
    print(f"Wrote {shown(file)}. {book.remark}".strip())


def check(given: Any) -> int:
    """replay logs through today's code; fails if any differs or cannot be replayed"""
    from workbench.play import changes_since, check_logs
    from workbench.workspace.kit.inside.recipe import for_replay

    loaded = [for_replay(file, given.encounter) for file in given.house_rules or [None]]
    rules, adventures = [each for each, _ in loaded if each], loaded[0][1]
    verdicts = [replay for path in given.paths for replay in check_logs(path, rules, adventures)]
    if not verdicts:
        raise BadInput(f"There are no logs in {', '.join(given.paths)}.")
    for replay in verdicts:
        is_skipped = replay.verdict in ("needs its rest", "another copy")
        print(f"{'SKIPPED' if is_skipped else replay.verdict.upper():<8} {replay}")
    verdicts = [each for each in verdicts if each.verdict != "another copy"]
    fights, rests = ([each.verdict for each in verdicts if each.is_rest == is_rest] for is_rest in (False, True))
    if fights:
        print(f"{fights.count('same')} of {len(fights)} replay as they were recorded.")
    if rests:
        skipped = rests.count("needs its rest")
        why = f" {skipped} skipped, as the function is not in the game's file." if skipped else ""
        print(f"Rests, counted apart: {rests.count('same')} of {len(rests)} replay.{why}")
    for line in changes_since(verdicts):
        print(line)
    return int(bool({*fights, *rests} - {"same", "needs its rest"}) or "same" not in (*fights, *rests))


def report(given: Any) -> int:
    """write the findings from logs as one HTML file that opens offline"""
    from workbench.analysis.played.report import overview, write_report
    from workbench.logs.players import hider
    from workbench.logs.reader import read_logs

    logs = read_logs(given.paths)
    for file, row, cause in logs.problems.astype(object).fillna("").itertuples(index=False):
        print(f"{file}{f', row {row}' if row else ''}: {cause}", file=sys.stderr)
    if logs.fights.empty:
        raise BadInput(f"There are no fights to report on in {', '.join(given.paths)}.")
    file, failures = write_report(logs, given.to, player_names=not given.no_player_names)
    hide = hider(logs.events.player.dropna().unique() if given.no_player_names else ())
    print(f"{hide(overview(logs))} Wrote {shown(file)}.")
    for failure in failures:
        print(failure, file=sys.stderr)
    if given.tables:
        logs.export(given.tables, player_names=not given.no_player_names)
        print(f"Wrote the tables to {given.tables}.")
    return int(bool(failures))


def impact(given: Any) -> int:
    """find the fights that a change moves most; fails if the new rules raise an error in any"""
    from workbench.analysis.balance.impact.impact import impact
    from workbench.analysis.display.pages import page
    from workbench.core.files.text import about_file, write_whole

    chosen = {name: value for name in ("fights", "budget", "seed") if (value := getattr(given, name)) is not None}
    found = impact(given.old, given.new, **chosen)
    print(found.as_text())
    if given.to:
        with about_file(given.to):
            write_whole(locate(given.to), page("What the change moves", found.to_html()).encode(errors="replace"))
        print(f"Wrote {shown(locate(given.to))}.")
    return int(any(each.errors[1] for each in found.failures))


def checkup(given: Any) -> int:
    """find what is wrong with a game, and write it as one HTML file; fails if the rules raise an error"""
    from workbench.analysis.checkup.checkup import checkup
    from workbench.analysis.checkup.health_report import page_file
    from workbench.workspace.kit.building import recipe_for

    rules = recipe_for(given.game, given.variant, given.house_rules, []).follow().rules
    file = page_file(given.to or f"{rules.game.name}-checkup.html")
    found = checkup(rules, given.minutes, budget=given.budget, only=given.only, seed=given.seed)
    print(found, flush=True)
    print(f"Wrote {shown(found.save(file))}.")
    return int(any(each.kind == "error" for each in found.findings))


def new_game(given: Any) -> None:
    """write a small working game, and its design notebook, into this folder"""
    from workbench.workspace import new_game, notebooks

    module, notebook = new_game.new_game(home(), given.name, given.like)
    print(f"Wrote {shown(module)} and {shown(notebook)}. Running the notebook once…")
    notebooks.refresh(notebook)
    print("Open it with: workbench lab")


def check_game(given: Any) -> int:
    """play a game at random, and check that it works everywhere in the workbench"""
    from workbench.workspace.check_game import GameFails, check_game

    try:
        print(check_game(given.name, given.fights))
    except GameFails as failure:
        print(failure, file=sys.stderr)
        return 1
    return 0


def check_notebooks(given: Any) -> int:
    """run notebooks under nbval; fails if a figure has moved or a claim is broken"""
    from workbench.workspace import notebooks

    paths = _notebooks(given.paths)
    for path in paths:
        notebooks.executed(path)
    # A surrounding project's addopts may need plugins that are not installed, or may deselect cells.
    options = ["-o", "addopts=", "--nbval", "--nbval-current-env", "-q", "-p", "no:cacheprovider"]
    return subprocess.call([sys.executable, "-m", "pytest", *options, *map(str, paths)])


def refresh(given: Any) -> int:
    """run notebooks, save their outputs, and say which figures moved and which claims broke"""
    from workbench.workspace import notebooks

    status = 0
    for path in _notebooks(given.paths):
        moved, broken = notebooks.refresh(path)
        print(f"{shown(path)}: {'these moved' if moved else 'nothing moved'}", *moved, sep="\n", flush=True)
        if broken:
            print(f"{shown(path)} is saved, and shows these claims as broken:", *broken, sep="\n  ", file=sys.stderr)
            status = 2
    return status


def export(given: Any) -> None:
    """write a notebook as one HTML page, without code, that opens offline"""
    from workbench.workspace import exporting

    print(f"Wrote {shown(exporting.export(locate(given.notebook), given.to and locate(given.to), given.saved))}.")


def _notebooks(paths: Sequence[str]) -> list[Path]:
    places = [locate(path) for path in paths]
    found = [file for place in places for file in (sorted(place.glob("*.ipynb")) if place.is_dir() else [place])]
    if not found:
        raise BadInput(f"There are no notebooks in {', '.join(paths)}.")
    return found


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="workbench", description="A playtest workbench for tabletop role-playing rules."
    )
    parser.add_argument("--version", action="version", version=version("playtest-workbench"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        run: Callable[[Any], int | None], paths: str = "", epilog: str | None = None
    ) -> argparse.ArgumentParser:
        name = run.__name__.replace("_", "-")
        added = commands.add_parser(name, help=run.__doc__, description=run.__doc__, epilog=epilog, allow_abbrev=False)
        added.set_defaults(run=run)
        if paths:
            added.add_argument("paths", nargs="*", default=[paths], metavar="PATH", help=f"by default {paths}")
        return added

    command(lab, epilog="Other options, such as --port=8890 or --no-browser, go to JupyterLab.")
    each = command(play, epilog="Other options, such as --port=8890 or --no-browser, go to Voilà.")
    each.add_argument("game", nargs="?", help="by default the page offers every game")
    each.add_argument("--variant", help="a saved variant's name or file")
    each.add_argument("--token", nargs="?", help="by default a random one, which is remembered for this folder")
    each.add_argument("--new-token", action="store_true", help="shut out everyone who has the old address")
    each.add_argument("--guests", action="store_true", help="invite players to answer on their own phones")
    each.add_argument("--guests-host", metavar="ADDRESS", help="where to listen for them; by default the local network")
    each.add_argument("--guests-port", metavar="PORT", type=int, help="by default a free one, which is remembered")
    each.add_argument("--guests-url", metavar="URL", help="the public address of a tunnel or proxy to that port")
    _kit_options(command(kit))
    each = command(rulebook)
    each.add_argument("game")
    each.add_argument("--to", metavar="FILE", help="by default GAME-rulebook.html, or GAME-packet.html")
    each.add_argument("--variant", help="a saved variant's name or file")
    each.add_argument("--house-rules", metavar="FILE.py", help="a file that sets `rules`, with Python house rules")
    each.add_argument("--since", metavar="LOG", help="say what has changed since this log, or a folder's latest")
    each.add_argument("--packet", action="store_true", help="add a summary, sheets, stat blocks and a feedback form")
    each.add_argument("--party", metavar="NAMES", help='whose sheets the packet has, as in "Rebel, Hacker"')
    each.add_argument("--encounter", action="append", default=[], metavar="SIDES", help="as for a kit")
    each = command(check, LOGS)
    needed = "sets `rules`, with the house rules that the logs need; repeat it for older versions"
    each.add_argument("--house-rules", action="append", default=[], metavar="FILE.py", help=needed)
    each.add_argument("--encounter", action="append", default=[], metavar="FILE.py", help="has their adventures' rests")
    each = command(report, LOGS)
    each.add_argument("--to", default="playtest-report.html", metavar="FILE")
    each.add_argument("--tables", metavar="FOLDER", help="also write the tidy tables there, as CSV")
    each.add_argument(
        "--no-player-names", action="store_true", help="leave players' names out of the page and the tables"
    )
    each = command(impact)
    each.add_argument("old", help="a game's name, or a copy of its file, such as old/delve.py")
    each.add_argument("new", help="the same, or a saved variant's name or file")
    each.add_argument("--to", metavar="FILE", help="also write a page with the chart")
    each.add_argument("--fights", type=int, help="for each matchup and version, at the first look")
    each.add_argument("--budget", type=int, help="the most fights in all")
    each.add_argument("--seed", type=int)
    each = command(checkup)
    each.add_argument("game")
    each.add_argument("--to", metavar="FILE", help="by default GAME-checkup.html")
    each.add_argument("--variant", help="a saved variant's name or file")
    each.add_argument("--house-rules", metavar="FILE.py", help="a file that sets `rules`, with Python house rules")
    each.add_argument("--minutes", type=float, default=3, help="the most that it may take; 3 by default")
    each.add_argument("--budget", type=int, help="fights, in place of the clock, for the same page on any machine")
    each.add_argument("--only", action="append", metavar="KIND", help="such as stall; may be repeated")
    each.add_argument("--seed", type=int, default=1)
    each = command(new_game)
    each.add_argument("name")
    each.add_argument("--like", default="duel", help="duel, d20 (a party skirmish) or pool (a heist with clocks)")
    each = command(check_game)
    each.add_argument("name")
    each.add_argument("--fights", type=int, default=25)
    command(check_notebooks, "notebooks")
    command(refresh, "notebooks")
    each = command(export)
    each.add_argument("notebook")
    each.add_argument("--to", metavar="FILE", help="by default beside the notebook")
    each.add_argument("--saved", action="store_true", help="export what was last saved, without running it again")
    return parser


def _kit_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("game", nargs="?", help="leave it out to serve the kit that is already there")
    add("--to", default="kit", metavar="FOLDER", help="by default kit; FOLDER.zip is written beside it")
    add("--variant", help="a saved variant's name or file")
    add("--house-rules", metavar="FILE.py", help="a file that sets `rules`, with Python house rules")
    sides = '"Lobby: Rebel, Hacker v 3 Guard", or a .py file that sets `encounters`; may be repeated'
    add("--encounter", action="append", default=[], metavar="SIDES", help=sides)
    either = parser.add_mutually_exclusive_group().add_argument
    either("--character", action="append", metavar="NAME", help="carry only these saved ones; may be repeated")
    either("--no-characters", action="store_true", help="carry none of your saved characters")
    add("--tonight", default="", metavar="QUESTION", help="what you want to find out")
    add("--playtest", default="", metavar="NAME", help="heads every log")
    add("--send-to", default="", metavar="WHERE", help="where playtesters should send their logs")
    add("--also", action="append", default=[], metavar="FILE", help="one more file that the game reads in play")
    add("--direct", action="store_true", help="fetch the runtime without npm")
    add("--serve", action="store_true", help="try the kit, on localhost")
    add("--port", type=int)
    add("--no-browser", action="store_true")


def _with_values_joined(words: Sequence[str]) -> list[str]:
    """Rewrite `--port 8890` as `--port=8890`, because argparse would take an unknown option's value for the game."""
    joined: list[str] = []
    for word in words:
        last = joined[-1] if joined else ""
        takes_value = last.startswith("--") and "=" not in last and last not in SERVER_FLAGS
        if words[0] == "play" and takes_value and not word.startswith("-"):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that lacks a name's letters must not stop a command
    parser = _parser()
    given, options = parser.parse_known_args(_with_values_joined(sys.argv[1:] if arguments is None else arguments))
    given.options = options
    if options and given.run not in (lab, play):
        parser.error(f"unrecognized arguments: {' '.join(options)}")
    try:
        return given.run(given) or 0
    except (BadInput, RuleError, OSError) as error:
        print(f"workbench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
