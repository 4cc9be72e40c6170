"""Exact odds of one blow. They come from playing the engine's own steps on every total of every roll."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import fields
from dataclasses import replace as with_fields
from fractions import Fraction
from itertools import product
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from passado_core import cards
from passado_core.branching import Lucky, OneRoll, Unrolled, chances_of
from passado_core.encounter import Encounter, Entrant
from passado_core.rulebook import Situation, Table, plans
from passado_core.rules.damage import blows, working
from passado_core.rules.defense import choices, targets
from passado_core.rules.fighters import weapons
from passado_core.rules.injury import locations
from passado_core.rules.magic import casting, spells
from passado_core.rules.maneuvers import all_out, attack
from passado_core.rules.pacing import bouts, dilation
from passado_core.rules.rolls.attempts import Attempt
from passado_events import rulings
from passado_events import types as ev
from passado_events.errors import Illegal
from passado_events.rolls import Modifier, Roll
from passado_events.sheet import Arc, Defense, Weapon
from passado_events.text import find, listed, near_miss
from passado_projections.state import Blow, Fighter, State, fork

OUTCOMES = ("miss", "defended", "double_glancing", "glancing", "hit", "critical")
MOST_DICE_RANKED = 20  # each die adds five totals to every one of some hundreds of blows

_Chances = dict[tuple[str, int], Fraction]  # by outcome and injury
_Answer = tuple[str, plans.Plan]


class Supposed(Struct, frozen=True, kw_only=True):
    """The blow to be judged, and how it is met."""

    weapon: str | None = None
    mode: int = 1
    maneuver: str = "attack"
    location: plans.Aimed = "torso"
    bypass: int = 0
    range: int | None = None
    aim: int = 0
    arc: Arc = "front"
    defense: str | None = None  # None is the best legal one
    retreat: bool = False
    luck: Lucky | None = None  # the roll that is the best of three
    energy: int | None = None  # of a spell that is named as the weapon. None is the most


class Odds(Struct, frozen=True, kw_only=True):
    strike: Supposed  # with its weapon and defense filled in
    attack: Attempt
    defense: Attempt | None
    damage: tuple[Modifier, ...]  # every modifier that falls on the damage of some outcome
    outcomes: dict[str, Fraction]
    injury: dict[int, Fraction]

    @property
    def expected_injury(self) -> Fraction:
        return sum((points * chance for points, chance in self.injury.items()), Fraction())


class Matchup:
    """An attacker and a defender as their cards show them. It remembers what blows have in common."""

    def __init__(self, encounter: Encounter, attacker: str, defender: str) -> None:
        entrants = {entrant.id: entrant for entrant in encounter.fighters}
        names = {entrant.id: entrant.sheet.name for entrant in encounter.fighters}
        self.attacker, self.defender = (entrants[find(name, names)] for name in (attacker, defender))
        if self.attacker is self.defender:
            raise Illegal("The attacker and the defender must be two different fighters.")
        options = replace(encounter.options, critical_tables=False, shield_damage=False)
        whole = cards.lay_out(replace(encounter, options=options))
        # Friends may spar. A space makes another side for the rules, and the same one for a house rule.
        pair = _with_plain_spells(self.attacker), replace(self.defender, side=f"{self.defender.side} ")
        self._pair = replace(encounter, options=options, fighters=pair)
        self._rules, self._length = whole.rules, dilation.next_length(whole)
        self._one_blow = {
            id: one
            for id, one in whole.rules.maneuvers.items()
            if isinstance(one, attack.Attack) and one.blows == 1 and not isinstance(one, all_out.FeintAndBlow)
        }
        self._known: dict[Hashable, _Chances] = {}

    def odds(self, strike: Supposed) -> Odds:
        """Raises Illegal for a blow or defense that the rules do not allow."""
        table, plan = self._wind_up(strike)
        needed = attack.to_strike(table, table.state.fighters[self.attacker.id], strike.maneuver, plan)

        def after(total: int) -> State:
            branch = OneRoll(fork(table.state), self._rules, total, None)
            attack.strike(branch, branch.state.fighters[self.attacker.id], strike.maneuver, plan, needed)
            return branch.state

        sample = Situation(after(4), self._rules)
        answer, to_defend = _meet(sample, strike)
        chances: _Chances = {}
        for total, chance in chances_of(3, "attack", strike.luck).items():
            _add(chances, self._from(after(total), answer, strike.luck), chance)
        outcomes, injury = dict.fromkeys(OUTCOMES, Fraction()), {0: Fraction()}
        for (outcome, points), chance in sorted(chances.items(), key=lambda item: item[0][1]):
            outcomes[outcome] += chance
            injury[points] = injury.get(points, Fraction()) + chance
        strike = replace(strike, weapon=plan.weapon, range=plans.as_logged(plan).range, defense=answer[0])
        damage = tuple(dict.fromkeys(_on_damage(sample, answer[0] if to_defend else "none")))
        return Odds(
            strike=strike, attack=needed, defense=to_defend, damage=damage, outcomes=outcomes, injury=injury
        )

    def ranked(self, strike: Supposed) -> list[Odds]:
        """Every legal single blow, best first by expected injury. `strike` gives the defense."""
        if (dice := max(mode.dice for one in self._in_use(strike) for mode in one.modes)) > MOST_DICE_RANKED:
            raise Illegal(
                f"Blows are ranked for up to {MOST_DICE_RANKED} dice of damage, and this weapon does {dice}. "
                "Ask for the odds of one blow at a time."
            )
        # `_legal` passes over whatever is refused, so a fault in `strike` itself must show first.
        self.odds(replace(strike, maneuver=self._plainest(strike)))
        return sorted(self._legal(strike), key=lambda odds: -odds.expected_injury)

    def _plainest(self, strike: Supposed) -> str:
        try:
            self._wind_up(replace(strike, maneuver="all-out:skill"))
        except Illegal:
            return "attack"
        return "all-out:skill"

    def _in_use(self, strike: Supposed) -> list[Weapon]:
        attacker = self._square_up(strike).state.fighters[self.attacker.id]
        held = [] if strike.weapon else list(weapons.held(attacker))
        return held or [attacker.arms.weapons[self._weapon(strike.weapon)]]

    def _legal(self, strike: Supposed) -> Iterator[Odds]:
        defender = self._square_up(strike).state.fighters[self.defender.id]
        for weapon in self._in_use(strike):
            name, modes = weapon.name, range(1, len(weapon.modes) + 1)
            for maneuver, mode, location in product(self._one_blow, modes, locations.AIMS):
                aimed = replace(strike, weapon=name, maneuver=maneuver, mode=mode, location=location)
                armored = (
                    defender.arms.armor if location == "random" else working.armor_at(defender, location)
                )
                for bypass in range(attack.MOST_BYPASS + 1 if armored else 1):
                    try:
                        yield self.odds(replace(aimed, bypass=bypass))
                    except Illegal:
                        break

    def _weapon(self, typed: str | None) -> str:
        carried = self.attacker.sheet.weapons + self.attacker.sheet.stunts
        names = [one.name for one in carried] + [one.name for one in self._pair.fighters[0].sheet.spells]
        return find(typed, {name: name for name in names}, "weapon") if typed else names[0]

    def _square_up(self, strike: Supposed) -> Table:
        table = cards.lay_out(self._pair)
        attacker, defender = table.state.fighters.values()
        _take_up_any_spell(table, attacker, self._weapon(strike.weapon), strike.energy)
        weapon = attacker.arms.weapons[self._weapon(strike.weapon)]
        thing = weapons.thing_used(attacker, weapon)
        if not (thing.stunt or weapons.is_ready(attacker, thing)):
            weapons.ready(table, attacker, thing)
            weapons.change(table, attacker, thing, attacker.arms.grips[thing.name])
        bouts.engage(table, attacker, defender)
        table.emit(
            ev.RulingMade(by="gm", reason="", ruling=rulings.SetArc(attacker.id, defender.id, strike.arc))
        )
        table.emit(ev.SecondBegan(second=1, length=self._length))
        if strike.aim:
            table.emit(
                ev.ConditionGained(fighter=attacker.id, condition="aiming", value=strike.aim, foe=defender.id)
            )
        return table

    def _wind_up(self, strike: Supposed) -> tuple[Table, plans.Strike]:
        known = self._one_blow
        if strike.maneuver not in known:
            hint = near_miss(strike.maneuver, known)
            raise Illegal(
                f'Odds are for one blow, and "{strike.maneuver}" is none of {listed(known, "or")}.{hint}'
            )
        table, maneuver = self._square_up(strike), known[strike.maneuver]
        attacker, defender = table.state.fighters.values()
        weapon = attacker.arms.weapons[self._weapon(strike.weapon)]
        if not weapon.ranged and (strike.aim or strike.range is not None):
            raise Illegal(f"Range and aim are for ranged weapons, and a {weapon.name} is not one.")
        plan = plans.Strike(defender.id, weapon.name, strike.mode, strike.location, strike.bypass)
        if weapon.ranged:
            yards = max(self._pair.range, 1) if strike.range is None else strike.range
            plan = plans.Shot(defender.id, weapon.name, strike.mode, strike.location, strike.bypass, yards)
        if why := maneuver.refusal(table, attacker, plan):
            raise Illegal(f"{attacker.name} cannot make that blow: {why}.")
        return table, plan

    def _from(self, state: State, answer: _Answer, luck: Lucky | None) -> _Chances:
        """The chances from here on, with the rules stopped at a roll or the blow over."""
        if not state.blows:
            return {_result(state): Fraction(1)}
        key = _what_matters(Situation(state, self._rules), answer), luck
        if key not in self._known:
            chances: _Chances = {}
            ahead = fork(state)
            if totals := _play_on(OneRoll(ahead, self._rules, None, luck), answer):
                for total, chance in totals.items():
                    branch = fork(ahead)
                    _play_on(OneRoll(branch, self._rules, total, luck), answer)
                    _add(chances, self._from(branch, answer, luck), chance)
            else:
                chances = self._from(ahead, answer, luck)
            self._known[key] = chances
        return self._known[key]


def _with_plain_spells(attacker: Entrant) -> Entrant:
    """Odds are of one blow's damage to one defender, so a spell does nothing else."""
    striking = (one for one in attacker.sheet.spells if one.damage and spells.strikes_with_damage(one))
    plain = tuple(replace(one, blast=False, healing=0, boosts=(), condition=None) for one in striking)
    return replace(attacker, sheet=replace(attacker.sheet, spells=plain))


def _take_up_any_spell(table: Table, attacker: Fighter, name: str, energy: int | None) -> None:
    if spell := attacker.sheet.spell(name):
        allowed = spells.energies(spell)
        if energy is not None and energy not in allowed:
            raise Illegal(f"The energy of {name} is {listed(allowed, 'or')}.")
        casting.take_in_hand(table, attacker, spell, spells.points_for(spell, energy or allowed[-1]))
    elif energy is not None:
        raise Illegal(f"Energy is for a spell, and a {name} is not one.")


def _meet(now: Situation, strike: Supposed) -> tuple[_Answer, Attempt | None]:
    """The defender's answer, and the roll that it gives."""
    blow, wanted, defenses = now.state.blows[-1], strike.defense, now.rules.choices["defense"]
    if wanted is not None and wanted not in defenses:
        raise Illegal(f'"{wanted}" is not a defense. Choose from {listed(defenses, "or")}.')
    some = [one for one in choices.plain_defenses(now) if wanted in (None, one[0])]
    if wanted == "none" or (wanted is None and not some):
        if strike.retreat:
            raise Illegal("A retreat goes with a dodge, parry or block, and there is none here.")
        return ("none", plans.Plan()), targets.to_trust_armor(now, blow)
    defender = now.state.fighters[blow.target]
    some = some or [one for one in choices.every_defense(defender) if one[0] == wanted][:1]
    some = [(kind, replace(plan, retreat=strike.retreat)) for kind, plan in some]
    if why := defenses[some[0][0]].refusal(now, defender, some[0][1]):
        raise Illegal(f"{defender.name} cannot {some[0][0]} so: {why}.")
    kind, plan = max(some, key=lambda one: targets.to_defend(now, blow, one[1]).target)
    return (kind, plan), targets.to_defend(now, blow, plan)


def _on_damage(now: Situation, defense: str) -> Iterator[Modifier]:
    """Wherever the blow may land, once that defense has failed."""
    blow = now.state.blows[-1]
    if defense in ("dodge", "parry", "block"):
        failed = ev.DefenseRolled(
            fighter=blow.target,
            defense=cast(Defense, defense),
            skill="",
            to_beat=0,
            result="failed",
            roll=Roll("seed", 16),
        )
        blow = with_fields(blow, defenses=(failed,))
    for location in locations.PLACES if blow.location == "random" else (blow.location,):
        if attacker := working.dealer(now, blow):
            yield from working.bonuses(now, attacker, with_fields(blow, location=location))


def _play_on(table: OneRoll, answer: _Answer) -> Mapping[Any, Fraction]:
    """Plays until the next roll, and gives the chances of its totals: none if the blow is over."""
    state = table.state
    while state.blows:
        try:
            blows.step(table)
        except Unrolled as stopped:
            return stopped.chances
        if state.questions:
            (question,) = state.questions
            defender, (option, how) = state.blows[-1].target, answer
            table.emit(
                ev.ChoiceMade(
                    by="gm",
                    fighter=defender,
                    question=question,
                    kind="defense",
                    option=option,
                    parameters=plans.as_logged(how),
                )
            )
    return {}


def _what_matters(now: Situation, answer: _Answer) -> Hashable:
    """Blows alike in this have the same future. Once the defense is rolled, only its result counts."""
    blow, attacker = now.state.blows[-1], working.dealer(now, now.state.blows[-1])
    known = {one.name: getattr(blow, one.name) for one in fields(Blow)}
    known |= {"defenses": tuple(tried.result for tried in blow.defenses), "choice": blow.choice is None}
    if now.rules.amendments or not (blow.defenses or blow.result == "critical"):
        known["answer"] = answer  # a house rule may test any of it
    elif attacker:
        known["maneuver"] = sum(bonus.value for bonus in working.bonuses(now, attacker, blow))
    if blow.defenses or blow.result == "critical":
        known["to_beat"] = None
        if blow.armor:
            known["bypass"] = None
    return tuple(known.values())


def _result(state: State) -> tuple[str, int]:
    last = state.log.events[-1]
    injury = sum(fighter.body.injury for fighter in state.fighters.values())
    return (last.outcome if isinstance(last, ev.BlowEnded) else "miss"), injury


def _add(chances: _Chances, more: _Chances, weight: Fraction) -> None:
    for key, chance in more.items():
        chances[key] = chances.get(key, 0) + chance * weight
