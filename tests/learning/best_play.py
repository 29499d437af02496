"""The most that any player can win in a `matrix` fist fight against a steady foe, by working back from round 50.

It shares no code with the game or the learner, so it is a check on both.
"""

from collections import Counter
from functools import cache
from itertools import product

ROLL = {total: ways / 81 for total, ways in Counter(map(sum, product((-1, 0, 1), repeat=4))).items()}
OUT, ROUNDS = 10, 50
READY, HOLDING, DONE = range(3)


def penalty(stun):
    return min(2, max(0, -(-stun // 3) - 1))


@cache
def chance_to_hit(skill, defence):
    if defence is None:
        return sum(chance for roll, chance in ROLL.items() if skill + roll >= 2)
    return sum(ROLL[ours] * ROLL[theirs] for ours, theirs in product(ROLL, ROLL) if skill + ours > defence + theirs)


def dealt(attacker, target, boost=0):
    return max(0, attacker.physique + boost - target.armor - max(0, target.physique - 4))


def best_share(me, foe, without=()):
    """`without` may name "hold", "only defend", "roll", "damage", "boosted dodge" and "no dodge"."""
    later = Counter()  # the chance of winning from the start of the next round, by both fighters' Stun

    def most(**values):
        return max(value() for name, value in values.items() if value and name.replace("_", " ") not in without)

    @cache
    def turn(place, mine, theirs, ap, their_ap, stance, leads):
        """Places 0 and 1 are the two turns of a pass."""
        state, i_am_ready = (mine, theirs, ap, their_ap), ap >= 2 and stance == READY
        if place == 0 and not i_am_ready and their_ap < 2:
            end = later[max(0, mine - me.physique + penalty(mine)), max(0, theirs - foe.physique + penalty(theirs))]
            return max(end, strike(0, *state, leads)) if stance == HOLDING and ap >= 2 else end
        if (place == 0) == leads and i_am_ready:
            return most(
                attack=lambda: strike(1 - place, *state, leads),
                hold=lambda: turn(1 - place, *state, HOLDING, leads),
                only_defend=lambda: turn(1 - place, *state, DONE, leads),
            )
        if (place == 0) == leads or their_ap < 2:
            return turn(1 - place, *state, stance, leads)

        def after(stun, left):
            if stun >= OUT:
                return 0
            onward = turn(1 - place, stun, theirs, left, their_ap - 2, stance, leads)
            steps_in = stance == HOLDING and left >= 2
            return max(onward, strike(1 - place, stun, theirs, left, their_ap - 2, leads)) if steps_in else onward

        def defend(cost):
            hit = chance_to_hit(
                foe.unarmed - penalty(theirs), me.quickness - penalty(mine) + cost - 1 if cost else None
            )
            return hit * after(mine + dealt(foe, me), ap - cost) + (1 - hit) * after(mine, ap - cost)

        if not ap:
            return defend(0)
        return most(no_dodge=lambda: defend(0), dodge=lambda: defend(1), boosted_dodge=ap > 1 and (lambda: defend(2)))

    @cache
    def strike(place, mine, theirs, ap, their_ap, leads):
        def blow(to_roll, to_damage):
            defence = foe.quickness - penalty(theirs) if their_ap else None
            hit = chance_to_hit(me.unarmed - penalty(mine) + to_roll, defence)
            stun, rest = theirs + dealt(me, foe, to_damage), (ap - 2 - to_roll - to_damage, max(0, their_ap - 1))
            if_hit = 1 if stun >= OUT else turn(place, mine, stun, *rest, READY, leads)
            return hit * if_hit + (1 - hit) * turn(place, mine, theirs, *rest, READY, leads)

        return most(
            plain=lambda: blow(0, 0), roll=ap > 2 and (lambda: blow(1, 0)), damage=ap > 2 and (lambda: blow(0, 1))
        )

    def from_the_top(mine, theirs):
        total = 0
        for ours, other in product(ROLL, ROLL):
            ap, their_ap = max(0, me.quickness - penalty(mine) + ours), max(0, foe.quickness - penalty(theirs) + other)
            a, b = (ap, me.quickness), (their_ap, foe.quickness)
            ways = [turn(0, mine, theirs, ap, their_ap, READY, leads) for leads in {a > b, a >= b}]
            total += ROLL[ours] * ROLL[other] * sum(ways) / len(ways)
        return total

    starts = [range(max(1, OUT - each.physique + 2)) for each in (me, foe)]
    for _ in range(ROUNDS):
        before, later = later, Counter({start: from_the_top(*start) for start in product(*starts)})
        turn.cache_clear()
        strike.cache_clear()
        if max(later[start] - before[start] for start in later) < 1e-6:
            break
    return later[0, 0]
