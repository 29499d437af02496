"""The benchmark's part for long lists: one strong pair among 300 picks, and a bestiary of 300."""

import random
import time

import workbench as wb
from tests.analysis.long_list import PAIR, long_list, ordinary
from workbench.games import matrix


def strong_pair(points):
    feats = ordinary(298)
    feats.insert(77, PAIR[0])
    feats.insert(211, PAIR[1])
    rules, hero, rival = long_list(feats, points)
    began = time.process_time()
    worth = wb.pick_values(rules, hero, rival, threads=1)
    spent, began = time.process_time() - began, time.process_time()
    wb.simulate(rules, hero, rival, fights=1_000_000, threads=1)
    fighting = (time.process_time() - began) * worth.fights / 1_000_000
    print(
        f"300 picks, of which a sheet holds {points if points < 300 else 'any number'}: {spent:.0f} s of processor"
        f" time, which is {spent / fighting:.0f} times that of its {worth.fights:,} fights alone."
        f" Pairs: {worth.combos[['first', 'second']].values.tolist()}; other findings: {worth.traps + worth.must_haves}"
    )


def bestiary():
    rules, draw = matrix.Rules(), random.Random(1)
    party = [matrix.roster[name] for name in ("Rebel", "Adept", "Hacker")]
    kinds = [each for each in matrix.roster.values() if each not in party]
    foes = [
        draw.choice(kinds).replace(
            name=f"Foe {at}", **{each: draw.randint(2, 7) for each in ("physique", "quickness", "ranged", "unarmed")}
        )
        for at in range(300)
    ]
    began = time.process_time()
    rated = wb.rate_foes(rules, party, foes, threads=1)
    print(
        f"300 foes: {time.process_time() - began:.0f} s of processor time, with a miss of {100 * rated.error:.1f}"
        f" points; {len(rated.harmless)} harmless, {len(rated.unbeatable)} unbeatable, {len(rated.misfits)} misfits"
    )


def balance():
    for points in (300, 3, 2):
        strong_pair(points)
    bestiary()
