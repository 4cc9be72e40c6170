"""A blow from the moment it is on target: the defense, then the damage. Each step makes at most one roll."""

from passado_core.rules import (
    criticals,
    damage,
    defense,
    fighters,
    injury,
    locations,
    rolls,
    shields,
    weapons,
)
from passado_core.rules.rolls import Attempt
from passado_core.table import Table
from passado_events import types as ev
from passado_events.sheet import Defense, Location
from passado_projections.state import Blow, Fighter, State

_DEFENSES: dict[str, Defense] = {"dodge": "dodge", "parry": "parry", "block": "block"}


def step(table: Table) -> None:
    state = table.state
    blow = state.blows[-1]
    # Classic passive defense depends on the location. Otherwise only a blow that lands needs one.
    if blow.location == "random" and state.options.defense == "classic":
        _roll_location(table, blow)
    elif _is_defended(blow):
        _turn_aside(table, blow)
    elif _may_be_defended(blow) and _defend(table, blow):
        return
    elif blow.location == "random":
        _roll_location(table, blow)
    else:
        _land(table, blow, blow.location)


def _is_defended(blow: Blow) -> bool:
    return bool(blow.defenses) and blow.defenses[-1].result == "defended"


def _may_be_defended(blow: Blow) -> bool:
    return blow.result != "critical" and blow.cause in (None, "hazard") and blow.armor is None


def _roll_location(table: Table, blow: Blow) -> None:
    roll = table.roll(table.state.fighters[blow.fighter] if blow.fighter else None, "location", 3)
    location = locations.rolled(roll.total)
    table.emit(ev.LocationRolled(fighter=blow.fighter, target=blow.target, location=location, roll=roll))


def _has_a_try_left(state: State, defender: Fighter, blow: Blow) -> bool:
    if not blow.defenses:
        return True
    first, *others = blow.defenses
    return not others and first.defense != "passive" and defense.may_try_twice(state, defender, blow)


def _defend(table: Table, blow: Blow) -> bool:
    """Asks for a defense or rolls it. False when there is no more defending to do."""
    state = table.state
    defender = state.fighters[blow.target]
    if not _has_a_try_left(state, defender, blow):
        return False
    if blow.choice is None or blow.choice[0] != "none":
        if blow.choice and defense.refusal(state, blow, *blow.choice) is None:
            _roll_active(table, defender, blow, *blow.choice)
            return True
        if any(defense.plain_defenses(state, blow)):
            table.ask("defense", defender.id)
    if not blow.defenses and (passive := defense.to_trust_armor(state, blow)):
        _roll(table, defender, blow, None, ev.Parameters(), passive)
        return True
    return False


def _roll_active(table: Table, defender: Fighter, blow: Blow, option: str, how: ev.Parameters) -> None:
    state = table.state
    if how.acrobatic and blow.acrobatics is None:
        needed = rolls.attempt(state, defender, "other", "Acrobatics", defender.skills["Acrobatics"])
        roll = rolls.make(table, defender, "acrobatics", needed)
        table.emit(ev.CheckRolled(fighter=defender.id, check="acrobatics", skill="Acrobatics", roll=roll))
        return
    rolled = _roll(table, defender, blow, _DEFENSES[option], how, defense.to_defend(state, blow, option, how))
    fighters.lose(table, defender, "aiming")
    if rolled.weapon:
        weapons.use(table, defender, defender.weapons[rolled.weapon], None)
    if state.options.critical_tables:
        _critical_defense(table, defender, blow, rolled)


def _roll(
    table: Table, defender: Fighter, blow: Blow, active: Defense | None, how: ev.Parameters, needed: Attempt
) -> ev.DefenseRolled:
    roll = rolls.make(table, defender, "defense", needed)
    rolled = ev.DefenseRolled(
        fighter=defender.id,
        defense=active or "passive",
        skill=needed.skill,
        weapon=how.weapon if defender.main or defender.off else None,
        retreat=bool(how.retreat),
        to_beat=blow.to_beat,
        result=defense.judge(roll.total, needed.target, blow.to_beat, glancing=table.state.options.glancing),
        roll=roll,
    )
    table.emit(rolled)
    if defender.screened:
        table.emit(
            ev.DefenseAnnounced(
                fighter=defender.id, defense=rolled.defense, result=rolled.result, retreat=rolled.retreat
            )
        )
    return rolled


def _critical_defense(table: Table, defender: Fighter, blow: Blow, rolled: ev.DefenseRolled) -> None:
    if rolled.roll.outcome == "critical_success":
        if blow.fighter and blow.weapon and blow.mode and not blow.weapon.ranged:
            fumble = ev.Check("critical-miss", blow.weapon.name, blow.weapon.modes.index(blow.mode) + 1)
            fighters.owe(table, table.state.fighters[blow.fighter], fumble)
    elif rolled.roll.outcome == "critical_failure":
        if rolled.defense == "dodge":
            fighters.fall(table, defender)
        elif rolled.defense == "block":
            fighters.gain(table, defender, "shield-unready")
        else:
            fighters.owe(table, defender, ev.Check("critical-miss", rolled.weapon))


def _turn_aside(table: Table, blow: Blow) -> None:
    through = shields.strike(table, blow) if shields.takes_the_blow(table.state, blow) else 0
    table.emit(ev.BlowEnded(fighter=blow.fighter, target=blow.target, outcome="defended"))
    if through:
        table.emit(
            ev.BlowFell(
                cause="through-shield",
                fighter=blow.fighter,
                target=blow.target,
                location="torso",
                damage=through,
            )
        )


def _land(table: Table, blow: Blow, location: Location) -> None:
    state = table.state
    target, kind = state.fighters[blow.target], damage.mode_of(blow).type
    if blow.result == "critical" and blow.critical is None and state.options.critical_tables:
        criticals.roll_hit(table, blow, location, kind)
        return
    if blow.critical == "killed":
        fighters.gain(table, target, "dead")
    else:
        piece = damage.worn_against(target, blow, location)
        if piece and blow.armor is None and damage.gap(piece, blow.bypass):
            damage.seek_gap(table, blow, piece)
            return
        _wound(table, target, blow, location)
    outcomes: tuple[ev.BlowOutcome, ...] = ("hit", "glancing", "double_glancing")
    outcome = "critical" if blow.result == "critical" else outcomes[damage.glances(blow)]
    table.emit(ev.BlowEnded(fighter=blow.fighter, target=blow.target, outcome=outcome))


def _wound(table: Table, target: Fighter, blow: Blow, location: Location) -> None:
    rolled = damage.roll(table, blow) if blow.damage is None else blow.damage
    working, hurt = damage.work_out(table.state, blow, location, rolled)
    table.emit(working)
    kind = working.damage_type
    reached = damage.reaches(location, kind)
    crippling = blow.critical == "cripples"
    checks = injury.injure(table, target, hurt.injury, hurt.full, location, reached, crippling=crippling)
    if blow.critical:
        criticals.suffer_hit(table, target, blow.critical, location)
    if working.damage >= working.dr and (reached in locations.SKULL or (reached, kind) == ("vitals", "cr")):
        checks.append("knockout")
    if working.damage >= injury.KNOCKBACK and kind != "imp":
        checks.append("knockback")
    if checks:
        injury.call_for(table, target, checks)
