"""Exact odds of one blow. They come from playing the engine's own steps on every total of every roll."""

from collections.abc import Hashable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from itertools import product

from msgspec import Struct
from msgspec.structs import asdict, replace

from passado_core import cards, legal
from passado_core.dice import SeededDice, Throw
from passado_core.encounter import Encounter, Entrant
from passado_core.rules import (
    attack,
    blows,
    bouts,
    damage,
    defense,
    dilation,
    locations,
    maneuvers,
    rolls,
    weapons,
)
from passado_core.table import Table, Waiting
from passado_events import rulings
from passado_events import types as ev
from passado_events.errors import Illegal
from passado_events.sheet import Arc
from passado_events.text import find, listed, near_miss
from passado_projections.state import Fighter, State, fork

OUTCOMES = ("miss", "defended", "double_glancing", "glancing", "hit", "critical")
ONE_BLOW = tuple(name for name, style in attack.STYLES.items() if style.blows == 1 and not style.feint)

_Chances = dict[tuple[str, int], Fraction]  # by outcome and injury


class Strike(Struct, frozen=True, kw_only=True):
    """The blow to be judged, and how it is met."""

    weapon: str | None = None
    mode: int = 1
    maneuver: str = "attack"
    location: locations.Aimed = "torso"
    bypass: int = 0
    range: int | None = None
    aim: int = 0
    arc: Arc = "front"
    defense: str | None = None  # None is the best legal one
    retreat: bool = False


class Odds(Struct, frozen=True, kw_only=True):
    strike: Strike  # with its weapon and defense filled in
    attack: rolls.Attempt
    defense: rolls.Attempt | None
    outcomes: dict[str, Fraction]
    injury: dict[int, Fraction]

    @property
    def expected_injury(self) -> Fraction:
        return sum((points * chance for points, chance in self.injury.items()), Fraction())


class _Unrolled(Exception):
    """The rules have come to a roll. `chances` has its totals, and how likely each is."""

    def __init__(self, chances: Mapping[int, Fraction]) -> None:
        self.chances = chances


class _OneRoll(Table):
    """A table that gives one total, and stops the rules at the roll after it."""

    def __init__(self, state: State, total: int | None) -> None:
        super().__init__(state, SeededDice(b""))
        self.total = total

    def throw(self, fighter: Fighter | None, purpose: str, count: int, target: int | None = None) -> Throw:
        total, self.total = self.total, None
        if total is not None:
            return Throw("seed", total, None, None, None)
        if purpose == "defense" and target is not None:
            to_beat = self.state.blows[-1].to_beat
            raise _Unrolled(_defense_totals(target, to_beat, self.state.options.glancing))
        raise _Unrolled(_totals(count))


@cache
def _totals(count: int) -> Mapping[int, Fraction]:
    return {total: Fraction(ways, 6**count) for total, ways in rolls.totals(count).items()}


@cache
def _defense_totals(target: int, to_beat: int, glancing: bool) -> Mapping[int, Fraction]:
    """With no mishaps only a defense's result matters, so one total stands for all that share it."""
    first: dict[str, int] = {}
    chances: dict[int, Fraction] = {}
    for total, chance in _totals(3).items():
        stand_in = first.setdefault(defense.judge(total, target, to_beat, glancing=glancing), total)
        chances[stand_in] = chances.get(stand_in, 0) + chance
    return chances


class Matchup:
    """An attacker and a defender as their cards show them. It remembers what blows have in common."""

    def __init__(self, encounter: Encounter, attacker: str, defender: str) -> None:
        entrants = {entrant.id: entrant for entrant in encounter.fighters}
        names = {entrant.id: entrant.sheet.name for entrant in encounter.fighters}
        self.attacker, self.defender = (entrants[find(name, names)] for name in (attacker, defender))
        if self.attacker is self.defender:
            raise Illegal("The attacker and the defender must be two different fighters.")
        self._options = replace(encounter.options, critical_tables=False, shield_damage=False)
        self._length = dilation.next_length(cards.lay_out(encounter.fighters, self._options).state)
        self._range = encounter.range
        self._known: dict[Hashable, _Chances] = {}

    def odds(self, strike: Strike) -> Odds:
        """Raises Illegal for a blow or defense that the rules do not allow."""
        state, plan = self._wind_up(strike)
        attacker = state.fighters[self.attacker.id]
        needed = attack.to_strike(state, attacker, strike.maneuver, plan)

        def after(total: int) -> State:
            branch = fork(state)
            attack.strike(
                _OneRoll(branch, total), branch.fighters[attacker.id], strike.maneuver, plan, needed
            )
            return branch

        sample = after(4)
        answer, to_defend = _meet(sample, strike)
        chances: _Chances = {}
        for total, chance in _totals(3).items():
            _add(chances, self._from(after(total), answer), chance)
        outcomes, injury = dict.fromkeys(OUTCOMES, Fraction()), {0: Fraction()}
        for (outcome, points), chance in sorted(chances.items(), key=lambda item: item[0][1]):
            outcomes[outcome] += chance
            injury[points] = injury.get(points, Fraction()) + chance
        strike = replace(
            strike, weapon=plan.weapon, range=plan.range, defense=answer[0], retreat=bool(answer[1].retreat)
        )
        return Odds(strike=strike, attack=needed, defense=to_defend, outcomes=outcomes, injury=injury)

    def ranked(self, strike: Strike) -> list[Odds]:
        """Every legal single blow, best first by expected injury. `strike` gives the defense."""
        # `_legal` passes over whatever is refused, so a fault in `strike` itself must show first.
        self.odds(replace(strike, maneuver=self._plainest(strike)))
        return sorted(self._legal(strike), key=lambda odds: -odds.expected_injury)

    def _plainest(self, strike: Strike) -> str:
        try:
            self._wind_up(replace(strike, maneuver="all-out:skill"))
        except Illegal:
            return "attack"
        return "all-out:skill"

    def _legal(self, strike: Strike) -> Iterator[Odds]:
        state = self._square_up(strike).state
        attacker, defender = state.fighters[self.attacker.id], state.fighters[self.defender.id]
        held = [] if strike.weapon else [one.name for one in weapons.held(attacker)]
        for name in held or [self._weapon(strike.weapon)]:
            modes = range(1, len(attacker.weapons[name].modes) + 1)
            for maneuver, mode, location in product(ONE_BLOW, modes, locations.AIMS):
                aimed = replace(strike, weapon=name, maneuver=maneuver, mode=mode, location=location)
                armored = defender.armor if location == "random" else damage.armor_at(defender, location)
                for bypass in range(4 if armored else 1):
                    try:
                        yield self.odds(replace(aimed, bypass=bypass))
                    except Illegal:
                        break

    def _weapon(self, typed: str | None) -> str:
        carried = self.attacker.sheet.weapons
        return find(typed, {one.name: one.name for one in carried}, "weapon") if typed else carried[0].name

    def _square_up(self, strike: Strike) -> Table:
        pair: tuple[Entrant, ...] = (
            replace(self.attacker, side="attack"),
            replace(self.defender, side="defense"),
        )
        table = cards.lay_out(pair, self._options)
        attacker, defender = table.state.fighters.values()
        weapon = attacker.weapons[self._weapon(strike.weapon)]
        if not weapons.is_ready(attacker, weapon):
            weapons.ready(table, attacker, weapon)
            weapons.change(table, attacker, weapon, attacker.grips[weapon.name])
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

    def _wind_up(self, strike: Strike) -> tuple[State, ev.Parameters]:
        if strike.maneuver not in ONE_BLOW:
            hint = near_miss(strike.maneuver, ONE_BLOW)
            raise Illegal(
                f'Odds are for one blow, and "{strike.maneuver}" is none of {listed(ONE_BLOW, "or")}.{hint}'
            )
        state = self._square_up(strike).state
        attacker = state.fighters[self.attacker.id]
        weapon = attacker.weapons[self._weapon(strike.weapon)]
        if not weapon.ranged and (strike.aim or strike.range is not None):
            raise Illegal(f"Range and aim are for ranged weapons, and a {weapon.name} is not one.")
        plan = ev.Parameters(
            target=self.defender.id,
            weapon=weapon.name,
            mode=strike.mode,
            location=strike.location,
            bypass=strike.bypass,
            range=(max(self._range, 1) if strike.range is None else strike.range) if weapon.ranged else None,
        )
        if why := maneuvers.refusal(state, attacker, strike.maneuver, plan):
            raise Illegal(f"{attacker.sheet.name} cannot make that blow: {why}.")
        return state, plan

    def _from(self, state: State, answer: tuple[str, ev.Parameters]) -> _Chances:
        """The chances from here on, with the rules stopped at a roll or the blow over."""
        if not state.blows:
            return {_result(state): Fraction(1)}
        key = _what_matters(state, answer)
        if key not in self._known:
            chances: _Chances = {}
            ahead = fork(state)
            if totals := _play_on(ahead, None, answer):
                for total, chance in totals.items():
                    branch = fork(ahead)
                    _play_on(branch, total, answer)
                    _add(chances, self._from(branch, answer), chance)
            else:
                chances = self._from(ahead, answer)
            self._known[key] = chances
        return self._known[key]


def _meet(state: State, strike: Strike) -> tuple[tuple[str, ev.Parameters], rolls.Attempt | None]:
    """The defender's answer, and the roll that it gives him."""
    blow, wanted = state.blows[-1], strike.defense
    if wanted not in (None, *legal.OPTIONS["defense"]):
        raise Illegal(f'"{wanted}" is not a defense. Choose from {listed(legal.OPTIONS["defense"], "or")}.')
    some = [one for one in defense.plain_defenses(state, blow) if wanted in (None, one[0])]
    if wanted == "none" or (wanted is None and not some):
        if strike.retreat:
            raise Illegal("A retreat goes with a dodge, parry or block, and there is none here.")
        return ("none", ev.Parameters()), defense.to_trust_armor(state, blow)
    defender = state.fighters[blow.target]
    plain = (wanted or "", ev.Parameters(weapon=defense.parrying_arms(defender)[0]))
    kind, how = max(some, key=lambda one: defense.to_defend(state, blow, *one).target) if some else plain
    how = replace(how, retreat=strike.retreat)
    if why := defense.refusal(state, blow, kind, how):
        raise Illegal(f"{defender.sheet.name} cannot {kind} so: {why}.")
    return (kind, how), defense.to_defend(state, blow, kind, how)


def _play_on(state: State, total: int | None, answer: tuple[str, ev.Parameters]) -> Mapping[int, Fraction]:
    """Plays until the next roll, and gives the chances of its totals: none if the blow is over."""
    table = _OneRoll(state, total)
    while state.blows:
        try:
            blows.step(table)
        except _Unrolled as stopped:
            return stopped.chances
        except Waiting:
            (question,) = state.questions
            defender, (option, how) = state.blows[-1].target, answer
            table.emit(
                ev.ChoiceMade(
                    by="gm",
                    fighter=defender,
                    question=question,
                    kind="defense",
                    option=option,
                    parameters=how,
                )
            )
    return {}


def _what_matters(state: State, answer: tuple[str, ev.Parameters]) -> Hashable:
    """Blows alike in this have the same future. Once the defense is rolled, only its result counts."""
    blow = state.blows[-1]
    known = asdict(blow) | {"defenses": tuple(tried.result for tried in blow.defenses)}
    if blow.defenses or blow.result == "critical":
        known |= {"to_beat": None, "maneuver": attack.STYLES[blow.maneuver].damage}
        if blow.armor:
            known["bypass"] = None
        return tuple(known.values())
    return (*known.values(), answer)


def _result(state: State) -> tuple[str, int]:
    last = state.log.events[-1]
    injury = sum(sum(fighter.wounds.values()) for fighter in state.fighters.values())
    return (last.outcome if isinstance(last, ev.BlowEnded) else "miss"), injury


def _add(chances: _Chances, more: _Chances, weight: Fraction) -> None:
    for key, chance in more.items():
        chances[key] = chances.get(key, 0) + chance * weight
