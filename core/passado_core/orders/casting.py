"""Which spell to cast, on whom and how hard. Each is judged by its parts, as hit points gained or taken."""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil, inf

from passado_core.orders import foes
from passado_core.rulebook import Situation, plans
from passado_core.rulebook.plans import Cast
from passado_core.rules.damage import working
from passado_core.rules.fighters import conditions, skills, weapons
from passado_core.rules.hexes.maneuvers import approach
from passado_core.rules.hexes.paths import Walker
from passado_core.rules.magic import casting, effects, spells, upkeep
from passado_core.rules.maneuvers import attack, ranged
from passado_core.rules.pacing import bouts
from passado_core.rules.rolls import success
from passado_events import types as ev
from passado_events.conditions import CONDITIONS, HELPLESS, OUT
from passado_events.sheet import HARMLESS, Boosted, Mode, Spell, Weapon
from passado_projections.state import Fighter

_Wishes = Iterator[tuple[str, ev.Parameters]]

_USUAL_RESISTANCE = 11  # a foe's sheet cannot be read from across the field
_FELLED, _HAMPERED = 14.0, 4.0  # what a condition is worth
_UNDEFENDED = 0.6  # the share of blows on target that land
_UNDISTURBED = 0.5  # the chance of a second's concentration, with a foe at one's throat
_WORTH_A_TURN = 0.4
_WHILE_IT_LASTS = 4  # blows that a boost may be expected to meet
_MOST_SUBJECTS = 6  # of each spell, that are weighed
_NO_CHANCE = -99
_POOR_SHOT, _FAIR_SHOT, _CLEAR_SHOT, _EXPERT = 6, 9, 12, 15
_BOOSTS: dict[Boosted, float] = {
    "attack": 0.4, "foes_attack": -0.4, "defense": 0.4, "pd": 0.4, "dodge": 0.15, "parry": 0.2, "block": 0.15,
    "dr": 0.4, "move": 0.05, "st": 0.3, "damage": 0.4, "injury": 0.3,
}  # fmt: skip


def finishing(now: Situation, fighter: Fighter) -> _Wishes:
    """What has been begun comes before any other order."""
    if held := weapons.spell_in_hand(fighter):
        yield from () if bouts.in_lull(now.state, fighter) else _using(now, fighter, held)
        if held.ranged and _is_needed_for_healing(now, fighter):
            yield "end-spell", ev.Parameters(spell=held.name, target=fighter.id)
    elif (plan := casting.under_way(fighter)) and _is_still_wanted(now, fighter, plan):
        yield "concentrate", ev.Parameters()


def beginning(now: Situation, fighter: Fighter) -> _Wishes:
    to_beat = max(_WORTH_A_TURN, _by_the_sword(now, fighter))
    weighed = _weighed(now, fighter, ev.Parameters())
    if now.state.map and not _is_pressed(now, fighter):
        best = max([to_beat, *(worth for worth, _ in weighed)])
        for worth, plan in weighed:
            if worth > -inf and _at_the_bedside(now, fighter, plan) > best:
                yield from _walking_to(now, fighter, now.state.fighters[plan.target])
    for worth, plan in weighed:
        if worth > to_beat:
            yield "cast", ev.Parameters(spell=plan.spell, target=plan.target, energy=plan.energy, hp=0)


def _at_the_bedside(now: Situation, fighter: Fighter, plan: Cast) -> float:
    """What a healing would be worth for each turn, with the Moves that it takes to cast it by touch."""
    spell, subject = effects.spell_of(fighter, plan.spell), now.state.fighters[plan.target]
    far = now.rules.ground.spell_distance(now, fighter, subject)
    needed = casting.foreseen(now, fighter, plan) if far and spell.healing else None
    if needed is None or subject.beaten or not _is_for_friends(spell):
        return 0
    points, moves = spells.points_for(spell, plan.energy), ceil((far - 1) / conditions.move(fighter))
    gain = _for_its_subject(now, spell, subject, points) * _chance(needed.target + far, None)
    return gain / (max(spells.seconds(spell, points), 1) + moves)


def _walking_to(now: Situation, fighter: Fighter, friend: Fighter) -> _Wishes:
    """If a Move gets anywhere with no evading."""
    path = approach(now.state, fighter, friend).path
    if path and not any(map(Walker(now.state, fighter).must_evade, path)):
        yield "move", ev.Parameters(target=friend.id)


def would_hold_back(now: Situation, fighter: Fighter) -> bool:
    """At the picking: whether spells from behind the others would do more than a weapon."""
    best = max((worth for worth, _ in _weighed(now, fighter, ev.Parameters())), default=0)
    foe = next(foes.to_join(now, fighter), None)
    return foe is not None and best > max(_WORTH_A_TURN, _blow_at(fighter, foe) / 2)


def to_keep_up(now: Situation, fighter: Fighter) -> bool:
    running = upkeep.due(now.state)
    return not now.state.fighters[running.target].out and upkeep.price(now.state, running) <= _spare(fighter)


def ways(now: Situation, fighter: Fighter, given: ev.Parameters) -> Iterator[Cast]:
    """Best first, for a person who has chosen to cast. With none, any will do to have the refusal say why."""
    plan = casting.under_way(fighter)
    if plan and given.spell in (None, plan.spell) and given.target in (None, plan.target):
        yield plan
    yield from (plan for _, plan in _weighed(now, fighter, given))
    yield Cast(given.spell or next((one.name for one in fighter.sheet.spells), ""), fighter.id, 0, 0)


def _spare(fighter: Fighter) -> int:
    """Fatigue that can be spent without reeling."""
    return max(fighter.body.fatigue - conditions.REELING - 1, 0)


def _is_pressed(now: Situation, fighter: Fighter) -> bool:
    attackers = map(now.state.fighters.__getitem__, fighter.place.attackers)
    return not (bouts.in_lull(now.state, fighter) or all(map(conditions.is_stunned, attackers)))


def _using(now: Situation, fighter: Fighter, held: Weapon) -> _Wishes:
    """A missile is kept in hand until there is a fair shot."""
    marks = [foe for foe in foes.to_strike(now, fighter, held) if not foes.is_helpless(foe)]
    if held.ranged is None:
        yield from (("attack", ev.Parameters(target=foe.id, weapon=held.name)) for foe in marks)
        return
    spell, may_aim = effects.spell_of(fighter, held.name), not _is_pressed(now, fighter)
    if spell.blast:
        marks = [foe for foe in marks if _caught(now, fighter, foe, held.modes[0]) >= 0]
    shots = [(_shot_at(now, fighter, held, foe), foe) for foe in marks]
    for needed, foe in sorted(shots, key=lambda one: (not ranged.turns_aimed(fighter, one[1].id), -one[0])):
        at_foe, aimed = ev.Parameters(target=foe.id, weapon=held.name), ranged.turns_aimed(fighter, foe.id)
        least = (
            _CLEAR_SHOT if foes.risks_a_friend(now, fighter, foe) else _FAIR_SHOT if may_aim else _POOR_SHOT
        )
        can_improve = may_aim and aimed <= ranged.FURTHER_AIMS
        at_best = _to_hit(now, fighter, spell, foe, aimed=True) + ranged.FURTHER_AIMS
        if can_improve and at_best >= least and needed < (least if aimed else _EXPERT):
            yield "aim", at_foe
        if needed >= least:
            yield "attack", at_foe


def _is_needed_for_healing(now: Situation, fighter: Fighter) -> bool:
    weighed = _weighed(now, fighter, ev.Parameters())
    return any(worth > 1 and effects.spell_of(fighter, plan.spell).healing for worth, plan in weighed)


def _shot_at(now: Situation, fighter: Fighter, held: Weapon, foe: Fighter) -> int:
    shot = plans.Shot(foe.id, held.name, 1, "torso", 0, max(now.rules.ground.distance(now, fighter, foe), 1))
    return attack.to_strike(now, fighter, "attack", shot).target


def _is_still_wanted(now: Situation, fighter: Fighter, plan: Cast) -> bool:
    spell, subject = effects.spell_of(fighter, plan.spell), now.state.fighters[plan.target]
    return spell.delivery != "direct" or not (subject.beaten and casting.is_hostile(spell, fighter, subject))


def _by_the_sword(now: Situation, fighter: Fighter) -> float:
    foe = now.state.fighters.get(fighter.place.foe or "")
    if foe is None and weapons.is_archer(fighter):
        mark = next(foes.to_join(now, fighter), None)
        return _blow_at(fighter, mark) / 2 if mark else 0
    return 0 if foe is None or foe.beaten or bouts.in_lull(now.state, fighter) else _blow_at(fighter, foe)


def _blow_at(fighter: Fighter, foe: Fighter) -> float:
    weapon = fighter.arms.main or fighter.sheet.weapons[0]
    harm = max(_harm(mode, foe) for mode in weapon.modes)
    return harm * float(success.chance(skills.of(fighter, weapon.skill))) * _UNDEFENDED


def _weighed(now: Situation, fighter: Fighter, given: ev.Parameters) -> list[tuple[float, Cast]]:
    """Each casting that fits what is given, with its worth for each turn that it takes. Best first."""
    found, hp = [], given.hp or 0
    spare = _spare(fighter) + hp
    for spell in fighter.sheet.spells:
        if spell.delivery == "wound" or given.spell not in (None, spell.name):
            continue
        named = [now.state.fighters[given.target]] if given.target else _subjects(now, fighter, spell)
        for subject in named[:_MOST_SUBJECTS]:
            most = _points(fighter, spell, subject, spare)
            for points in (most, 1) if spell.blast else (most,):  # a small blast may spare a friend
                energy = spell.energy * points if given.energy is None else given.energy
                plan, affordable = (
                    Cast(spell.name, subject.id, energy, hp),
                    spells.cost(spell, energy) <= spare,
                )
                found.append((_worth(now, fighter, spell, plan, points) if affordable else -inf, plan))
    return sorted(found, key=lambda one: -one[0])


def _boon(spell: Spell) -> float:
    """What each point of its boosts does for its subject, on each blow."""
    return sum(_BOOSTS[boost.to] * boost.value for boost in spell.boosts)


def _is_for_friends(spell: Spell) -> bool:
    kindly = not (spell.damage or spell.resisted_by) and (spell.healing > 0 or _boon(spell) > 0)
    return kindly and spell.delivery == "direct"


def _subjects(now: Situation, fighter: Fighter, spell: Spell) -> list[Fighter]:
    if not _is_for_friends(spell):
        faced = fighter.place.foe
        return sorted(
            foes.to_join(now, fighter), key=lambda foe: (foe.beaten, foe.id != faced, -foe.sheet.size)
        )
    friends = [one for one in now.state.fighters.values() if one.side == fighter.side and not one.out]
    if spell.healing:
        return sorted(friends, key=lambda one: one.body.hp / one.sheet.hp)
    return sorted(friends, key=lambda one: (-len(one.place.attackers), one is not fighter))


def _points(fighter: Fighter, spell: Spell, subject: Fighter, spare: int) -> int:
    """As many as are of use. A boost may take only half of what there is to spend."""
    most = spell.points if spell.damage or spell.healing or spell.boosts else 1
    if spell.healing and not spell.damage:
        most = min(most, -((subject.body.hp - subject.sheet.hp) // spell.healing))
    elif not spell.damage:
        spare //= 2
    if spell.delivery == "missile" and fighter.place.attackers:
        most = 1
    return max((n for n in range(1, most + 1) if spells.cost(spell, spell.energy * n) <= spare), default=1)


def _worth(now: Situation, fighter: Fighter, spell: Spell, plan: Cast, points: int) -> float:
    subject, needed = now.state.fighters[plan.target], casting.foreseen(now, fighter, plan)
    if subject.beaten:
        return 0
    gain = _for_its_subject(now, spell, subject, points) * (1 if subject.side == fighter.side else -1)
    against = _USUAL_RESISTANCE + spell.resisted_at if spell.resisted_by else None
    turns = seconds = spells.seconds(spell, points)
    if spell.blast:
        gain += _caught(now, fighter, subject, spells.damage(spell, points))
    if spell.delivery != "direct":
        aims = spell.ranged is not None and not fighter.place.attackers
        gain *= float(success.chance(_to_hit(now, fighter, spell, subject, aimed=aims))) * _UNDEFENDED
        turns += 1 + aims
    if _is_pressed(now, fighter):
        gain *= _UNDISTURBED**seconds
    return gain * _chance(needed.target if needed else None, against) / max(turns, 1)


@lru_cache(maxsize=1024)
def _chance(target: int | None, against: int | None) -> float:
    if target is None:
        return 1 if against is None else 1 - float(success.chance(against))
    if against is None:
        return float(success.chance(target)) ** 2  # a failure also costs fatigue, and risks a backfire
    return float(casting.chance_to_overcome(target, against))


def _for_its_subject(now: Situation, spell: Spell, subject: Fighter, points: int) -> float:
    """Below 0 if it does them harm."""
    good = -_harm(spells.damage(spell, points), subject) if spell.damage else 0
    if spell.healing and 2 * subject.body.hp <= subject.sheet.hp:
        good += min(spell.healing * points, subject.sheet.hp - subject.body.hp)
    if any((one.spell, one.target) == (spell.name, subject.id) for one in now.state.spells):
        return good
    in_the_thick = subject.place.bout is not None and (
        subject.arms.main or all(one.to != "injury" for one in spell.boosts)
    )
    good += _boon(spell) * points * _WHILE_IT_LASTS if in_the_thick else 0
    if spell.condition and spell.condition not in subject.conditions:
        fells = spell.condition in HELPLESS or spell.condition in OUT
        felled = _FELLED * (1 + subject.sheet.size / 3) - subject.body.injury  # the big are worth more
        good -= (
            max(felled, _HAMPERED)
            if fells
            else _HAMPERED
            if spell.condition in CONDITIONS or spell.resisted_by
            else 0
        )
    return good


def _harm(mode: Mode, foe: Fighter) -> float:
    """The usual injury of a blow to the torso, past the armor that can be seen."""
    piece = working.armor_at(foe, "torso")
    dr = 1 if piece and piece.metal and mode.conducts else working.dr_against(piece, mode.type)
    usual, most = (working.basic(mode, total, mode.adds) for total in (7 * mode.dice // 2, 6 * mode.dice))
    dr = working.pierced(dr, mode)
    return max(usual - dr, (most - dr) / 6, 0) * {"cut": 1.5, "imp": 2}.get(mode.type, 1)


def _caught(now: Situation, fighter: Fighter, target: Fighter, mode: Mode) -> float:
    """What a blast does to those around its target. A friend counts double, against."""
    near = now.rules.ground.around(now, target, mode.dice - 1)
    return sum(
        3 * (mode.dice - hexes) * (-2 if one.side == fighter.side else 0 if one.beaten else 1)
        for one, hexes in near
        if not one.out
    )


def _to_hit(now: Situation, fighter: Fighter, spell: Spell, foe: Fighter, *, aimed: bool) -> int:
    skill, flight = skills.of(fighter, spell.skill) + foe.sheet.size, spell.ranged
    if flight is None:
        return skill if now.rules.ground.spell_distance(now, fighter, foe) <= 1 else _NO_CHANCE
    ground = now.rules.ground
    yards = ground.distance(now, fighter, foe)
    if yards > flight.max_range or ground.out_of_reach(now, fighter, spells.as_weapon(spell, HARMLESS), foe):
        return _NO_CHANCE
    skill += ranged.range_penalty(yards)
    skill += flight.accuracy if aimed else -4 * (skill < flight.snap_shot)
    return skill - 4 * (len(ground.in_the_line(now, fighter, foe)) + (conditions.posture(foe) == "lying"))
