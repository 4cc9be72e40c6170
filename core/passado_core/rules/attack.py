"""The attack roll and the feint."""

from collections.abc import Iterator
from typing import NamedTuple

from passado_core.rules import bouts, fighters, locations, ranged, rolls, skills, weapons
from passado_core.rules.locations import Aimed
from passado_core.rules.rolls import Attempt
from passado_core.table import Table
from passado_events import types as ev
from passado_events.rolls import Modifier, Rule
from passado_events.sheet import Weapon, blow_style
from passado_projections.state import Fighter, State, Turn


class Style(NamedTuple):
    """What a maneuver does to the blow or feint that it makes."""

    rule: Rule = "all-out"
    skill: int = 0
    damage: int = 0
    blows: int = 1
    feint: bool = False


STYLES = {
    "attack": Style(),
    "cautious:damage": Style("cautious", damage=-2),
    "cautious:skill": Style("cautious", skill=-4),
    "cautious:both": Style("cautious", skill=-2, damage=-1),
    "committed:damage": Style("committed", damage=1),
    "committed:skill": Style("committed", skill=2),
    "committed:defense": Style("committed"),
    "all-out:skill": Style(skill=4),
    "all-out:damage": Style(damage=2),
    "all-out:double": Style(blows=2),
    "all-out:feint": Style(feint=True),
    "feint": Style(blows=0, feint=True),
    "cautious:feint": Style("cautious", skill=-2, blows=0, feint=True),
    "committed:feint": Style("committed", skill=1, blows=0, feint=True),
}


def rises_with(fighter: Fighter, maneuver: str) -> bool:
    """Whether he would get off his knees as the step of this maneuver."""
    has_step = maneuver in ("ready", "ready-shield", "concentrate", "survey") or (
        maneuver in STYLES and not maneuver.startswith("all-out")
    )
    return has_step and fighters.can_take(fighter, "standing")


def _weapon_skill(attacker: Fighter, weapon: Weapon) -> int:
    return fighters.skill(attacker, weapon.skill) - 2 * weapon.kick


def _own_modifiers(attacker: Fighter, maneuver: str, weapon: Weapon) -> Iterator[Modifier]:
    """On his attacks and feints, whoever the foe."""
    sheet, conditions = attacker.sheet, attacker.conditions
    if attacker.shock and sheet.pain_threshold != "high":
        yield Modifier("shock", -attacker.shock * (2 if sheet.pain_threshold == "low" else 1))
    if conditions:
        if "lying" in conditions:
            yield Modifier("posture", -4)
        elif "kneeling" in conditions and not rises_with(attacker, maneuver):
            yield Modifier("posture", -2)
        yield from fighters.combat_modifiers(attacker)
        if "surveying" in conditions:  # to strike is to rush in
            yield Modifier("rushed", -bouts.rush_penalty(attacker))
    if weapon.min_st > sheet.st:
        yield Modifier("min-st", sheet.st - weapon.min_st)
    if attacker.shield and attacker.shield.kind == "large" and weapons.shield_in_use(attacker):
        yield Modifier("large-shield", -2)
    style = STYLES[maneuver]
    if style.skill:
        yield Modifier(style.rule, style.skill)


def aim_modifiers(location: Aimed, bypass: int, *, shielded: bool, plate: bool) -> Iterator[Modifier]:
    yield Modifier("location", locations.to_hit(location, shielded=shielded))
    if bypass:
        yield Modifier("bypass", -2 * bypass)
        if plate:
            yield Modifier("bypass-plate", -2)


def to_strike(state: State, attacker: Fighter, maneuver: str, plan: ev.Parameters) -> Attempt:
    weapon, target = attacker.weapons[plan.weapon or ""], state.fighters[plan.target or ""]
    skill = _weapon_skill(attacker, weapon)
    modifiers = list(_own_modifiers(attacker, maneuver, weapon))
    if weapon.ranged:
        modifiers += ranged.shot_modifiers(attacker, target, weapon.ranged, skill, plan.range or 1)
    elif target.sheet.size and state.options.size:
        modifiers.append(Modifier("size", target.sheet.size))
    if plan.bypass or plan.location != "torso":
        shielded = weapons.shield_in_use(target) is not None
        location = plan.location or "torso"
        modifiers += aim_modifiers(location, plan.bypass or 0, shielded=shielded, plate=target.sheet.plate)
    return rolls.attempt(state, attacker, "attack", weapon.skill, skill, modifiers)


def to_feint(state: State, attacker: Fighter, maneuver: str, plan: ev.Parameters) -> Attempt:
    weapon = attacker.weapons[plan.weapon or ""]
    modifiers = _own_modifiers(attacker, maneuver, weapon)
    return rolls.attempt(state, attacker, "attack", weapon.skill, _weapon_skill(attacker, weapon), modifiers)


def to_resist_feint(state: State, foe: Fighter) -> Attempt:
    arms = weapons.held(foe) or [weapon for weapon in foe.sheet.weapons if weapons.is_natural(weapon)]
    names = ["DX", *(weapon.skill for weapon in arms if not weapon.ranged)]
    if shield := weapons.shield_in_use(foe):
        names.append(skills.for_shield(shield.kind))
    best = max(names, key=lambda name: fighters.skill(foe, name))
    return rolls.attempt(state, foe, "other", best, fighters.skill(foe, best), fighters.combat_modifiers(foe))


def judge(total: int, target: int, *, glancing: bool, strays: bool) -> ev.AttackResult:
    if rolls.succeeds(total, target):
        return "critical" if rolls.judge(total, target) == "critical_success" else "hit"
    if rolls.fails_by_one(total, target):
        return "hit" if strays else "glancing" if glancing else "miss"
    return "miss"


def strike(table: Table, attacker: Fighter, maneuver: str, plan: ev.Parameters, needed: Attempt) -> None:
    state = table.state
    weapon, target = attacker.weapons[plan.weapon or ""], state.fighters[plan.target or ""]
    number, location = plan.mode or 1, plan.location or "torso"
    mode, arc = weapon.modes[number - 1], bouts.arc(attacker, target)
    roll = rolls.make(table, attacker, "attack", needed)
    strays = locations.strays_to_torso(location, mode)
    result = judge(roll.total, needed.target, glancing=state.options.glancing, strays=strays)
    to_beat = max(roll.margin or 0, 0) if state.options.defense == "margin" else 0
    strayed = result == "hit" and not roll.succeeded
    table.emit(
        ev.AttackRolled(
            fighter=attacker.id,
            target=target.id,
            maneuver=maneuver,
            weapon=weapon.name,
            mode=number,
            location=location,
            arc=arc,
            bypass=plan.bypass or 0,
            range=plan.range,
            roll=roll,
            result=result,
            to_beat=to_beat,
            strayed=strayed,
        )
    )
    if attacker.screened:
        table.emit(
            ev.AttackAnnounced(
                fighter=attacker.id,
                target=target.id,
                weapon=weapon.name,
                style=blow_style(weapon, mode),
                location=location,
                arc=arc,
                result=result,
                to_beat=to_beat,
                strayed=strayed,
            )
        )
    if weapon.ranged:
        fighters.lose(table, attacker, "aiming")
    weapons.use(table, attacker, weapon, mode)
    if result == "miss" and weapon.kick:
        fighters.owe(table, attacker, ev.Check("balance"))
    if roll.outcome == "critical_failure" and state.options.critical_tables:
        fighters.owe(table, attacker, ev.Check("critical-miss", weapon.name, number))


def feint_penalty(margin: int, foes_margin: int) -> int:
    """A foe who fails takes nothing off the feinter's margin, and adds nothing to it."""
    return max(margin - max(foes_margin, 0), 0)


def feint(table: Table, turn: Turn, attacker: Fighter, maneuver: str, plan: ev.Parameters) -> None:
    state = table.state
    foe = state.fighters[plan.target or ""]
    if attacker.id not in turn.margins:
        rolls.contest(table, attacker, "feint", to_feint(state, attacker, maneuver, plan))
    if foe.id not in turn.margins:
        rolls.contest(table, foe, "feint", to_resist_feint(state, foe))
    penalty = feint_penalty(turn.margins[attacker.id], turn.margins[foe.id])
    at_once = maneuver == "all-out:feint"
    if at_once and attacker.feint and attacker.feint.target == foe.id:
        penalty = max(penalty, attacker.feint.penalty)
    table.emit(ev.FeintResolved(fighter=attacker.id, target=foe.id, penalty=penalty, at_once=at_once))
